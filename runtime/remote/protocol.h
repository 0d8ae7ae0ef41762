/* What travels on the local socket. A frame is a 32-bit little-endian length and that many bytes,
 * in the encoding of base/binary.h. The client sends a request and waits for its reply.
 *
 * A request is its kind and then its arguments. A reply is a status, the size of the unit of work,
 * the error if it failed, and then its results. Both ends must be the same version. */
#ifndef WEIR_REMOTE_PROTOCOL_H
#define WEIR_REMOTE_PROTOCOL_H

#include "base/binary.h"

#include <weir/host/queue_manager.h>

enum {
    PROTOCOL_VERSION = 1,
    MOST_PER_FRAME = 1024, /* messages */
    MOST_CONDITIONS = 64,
    FRAME_BYTES = 4 * 1024 * 1024, /* no more messages are added after this much */
};

typedef enum request_kind {
    REQUEST_HELLO,    /* version, whether the client stays -> the queue manager's name */
    REQUEST_YIELD,    /* give up the store */
    REQUEST_GOODBYE,  /* -> whether this was the last client */
    REQUEST_AWAIT,    /* duration; any frame that follows ends the wait */
    REQUEST_NUDGE,    /* has no reply, and does nothing else */
    REQUEST_DEFINE,   /* definition, replace */
    REQUEST_REMOVE,   /* name, what */
    REQUEST_INQUIRE,  /* name or nothing -> statuses */
    REQUEST_OPEN,     /* options, browse position -> handle, its state, its names */
    REQUEST_CLOSE,    /* handle, options -> warning */
    REQUEST_PUT,      /* handle, options, envelopes -> descriptor and warning of each that went */
    REQUEST_GET,      /* handle, options, capacity -> the handle's state, envelopes */
    REQUEST_COMMIT,   /* savepoint */
    REQUEST_ROLLBACK, /* savepoint, backout */
    REQUEST_CONTROL,  /* method, target, body -> status, body */
    REQUEST_KINDS
} request_kind;

typedef enum reply_status {
    REPLY_OK,
    REPLY_FAILED,
    REPLY_MOVED, /* the request was not carried out, and the connection is at an end */
} reply_status;

/* Empties the buffer and leaves room for the length, which frame_send() fills in. */
void frame_begin(weir_buffer *frame);
bool frame_send(int socket, weir_buffer *frame);

/* Sends `tail` as the frame's last part, without copying it. */
bool frame_send_with(int socket, weir_buffer *frame, const weir_buffer *tail);

/* False if the peer has gone, or sent more than any frame can be. Discard each frame before
 * receiving the next into the same buffer. */
bool frame_receive(int socket, weir_buffer *frame, weir_reader *content);
void frame_discard(weir_buffer *frame);

/* Begins a reply. `error` matters only with REPLY_FAILED. */
void write_reply_head(weir_buffer *frame, reply_status status, size_t unit_size,
                      const weir_error *error);
reply_status read_reply_head(weir_reader *reader, size_t *unit_size, weir_error *error);

void write_envelope(weir_buffer *frame, const weir_envelope *envelope);

/* The envelope is safe to release afterwards, whatever the result. */
bool read_envelope(weir_reader *reader, weir_envelope *envelope, weir_error *error);

void write_status(weir_buffer *frame, const weir_queue_status *status);
void read_status(weir_reader *reader, weir_queue_status *status);

/* What a get may change in a handle: its threshold, browse position and outcome. */
void write_handle_state(weir_buffer *frame, const weir_queue *queue);
void read_handle_state(weir_reader *reader, weir_queue *queue);

void write_put_options(weir_buffer *frame, const weir_put_options *options);
void read_put_options(weir_reader *reader, weir_put_options *options);

/* One too long to add to a clock reading is WEIR_FOREVER. */
int64_t read_duration(weir_reader *reader);

void write_get_options(weir_buffer *frame, const weir_get_options *options);
void read_get_options(weir_reader *reader, weir_get_options *options);

/* All but `browse_after`, which changes while the rest is kept for opening again. */
void write_open_options(weir_buffer *frame, const weir_open_options *options);

/* The options point into the frame and into `conditions`. */
void read_open_options(weir_reader *reader, weir_open_options *options,
                       const char *conditions[MOST_CONDITIONS]);

/* Strings go with their terminator, so that they can be used where they lie. NULL becomes "". */
void write_string(weir_buffer *frame, const char *text);
const char *read_string(weir_reader *reader);

#endif
