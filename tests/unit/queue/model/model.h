/* A queue manager too simple to be wrong: one array of messages, and a linear scan for everything.
 * It shares no code with the real one. */
#ifndef WEIR_TEST_MODEL_H
#define WEIR_TEST_MODEL_H

#include <weir/queue.h>

enum {
    QUEUES = 2,
    SESSIONS = 3,
    HANDLES = 6, /* handle n belongs to session n % SESSIONS */
    MOST_MESSAGES = 4096,
    MOST_SEGMENTS = 64,

    MOVES_CURSOR = WEIR_MQGMO_BROWSE_FIRST | WEIR_MQGMO_BROWSE_NEXT,
    BROWSES = MOVES_CURSOR | WEIR_MQGMO_BROWSE_MSG_UNDER_CURSOR,
    UNDER_CURSOR = WEIR_MQGMO_BROWSE_MSG_UNDER_CURSOR | WEIR_MQGMO_MSG_UNDER_CURSOR,
    WANTS_SEGMENTS =
        WEIR_MQGMO_COMPLETE_MSG | WEIR_MQGMO_ALL_SEGMENTS_AVAILABLE | WEIR_MQGMO_ALL_MSGS_AVAILABLE,
};

typedef enum message_state {
    UNCOMMITTED,
    AVAILABLE,
    HELD, /* got in a unit of work that is still open */
} message_state;

typedef struct model_message {
    int serial; /* rises with the time of put, from 1; with the length, it decides the body */
    int queue;
    size_t length;
    message_state state;
    int colour; /* a property that conditions look at; 0 for none */
    weir_descriptor descriptor;
    int64_t deadline;
    int64_t token; /* as the real queue manager gave it, or 0 until it has */
} model_message;

/* Where a handle is in a group or a logical message, after its latest put, get or browse. */
typedef struct model_sequence {
    bool in_group;
    bool in_message;
    bool logical;
    bool syncpoint;
    int32_t persistence;
    weir_id group_id;
    int32_t number; /* and offset, of the next item */
    int32_t offset;
} model_sequence;

typedef struct model_handle {
    int queue;
    int colour; /* its condition, or 0 */
    bool resumes_groups;
    int last_serial_seen;
    int opened; /* tells it from earlier handles in the same slot */

    int64_t cursor;   /* the place after which a browse goes on, or 0 */
    int under_cursor; /* a serial, or 0 */
    int locked;       /* likewise */
    bool has_browsed;
    bool browses_logically;
    model_sequence putting;
    model_sequence getting;
    model_sequence browsing;
} model_handle;

typedef struct model_operation {
    int serial;
    bool is_get;
    bool is_later_segment; /* of the same get as the operation before */
    int handle;
    int opened;
    model_sequence before;
    bool changes_sequence;
    model_sequence progress; /* what a get leaves for readers that resume, if that is open */
} model_operation;

typedef struct model_unit {
    model_operation operations[2 * MOST_MESSAGES];
    size_t size;
} model_unit;

typedef struct model_queue {
    int64_t max_depth;
    bool inhibit_put;
    bool inhibit_get;
} model_queue;

/* A group that a reader who resumes groups has begun and not finished. */
typedef struct model_progress {
    int queue;
    model_sequence rest;
} model_progress;

typedef struct model_world {
    int64_t now;
    int last_serial;
    model_message messages[MOST_MESSAGES]; /* in order of delivery */
    size_t message_count;
    model_queue queues[QUEUES];
    model_handle handles[HANDLES];
    model_unit units[SESSIONS];
    model_progress progress[MOST_MESSAGES];
    size_t progress_count;
} model_world;

extern model_world model;

#define FOR_EACH_MESSAGE(message)                    \
    for (model_message * (message) = model.messages; \
         (message) < model.messages + model.message_count; (message)++)

/* What a put or get should come to. */
typedef struct model_result {
    int reason; /* of a failure */
    int warning;
    size_t part_count; /* 0 if there was no message; more than 1 for joined segments */
    struct {
        int serial;
        size_t length;
    } parts[MOST_SEGMENTS];
    int colour;
    weir_descriptor descriptor;
    size_t length;
} model_result;

/* ---- messages.c ---- */

int64_t place_of(const model_message *message);
model_message *message_numbered(int serial);
void add_message(const model_message *message);
void remove_message(model_message *message);
weir_queue_status model_status(int queue);
void model_advance(int64_t milliseconds);
void model_open(int number, model_handle handle);
void model_restart(bool clean);

/* ---- units.c ---- */

void add_to_unit(int handle, model_operation operation);
bool is_where_group_resumes(const model_message *message);

/* Removes a message for good. `rest` is what readers that resume groups may then go on with. */
void consume(model_message *message, const model_sequence *rest);

void model_commit(int session, size_t since);
void model_rollback(int session, size_t since, bool counted);

/* ---- sequences.c ---- */

bool has_flag(const weir_descriptor *descriptor, int32_t flag);
bool is_open(const model_sequence *sequence);
bool is_next_in(const model_sequence *sequence, const weir_descriptor *descriptor);
model_sequence sequence_after(const weir_descriptor *descriptor, size_t length);

/* 2242 or 2241 if the sequence is open, else 0. */
int unfinished(const model_sequence *sequence);

/* ---- choose.c ---- */

bool is_visible(const model_handle *handle, const model_message *message);
bool fits_place(const weir_get_options *options, const model_sequence *place);
bool fits_match_options(const weir_get_options *options, const model_message *message);
bool meets_condition(const model_handle *handle, const model_message *message);
bool has_segments_wanted(const model_handle *handle, const model_message *message, int32_t options);

/* Of several that could come next, the one put first. */
model_message *next_item(const model_handle *handle, const model_sequence *sequence,
                         bool only_if_visible);

/* For a get or browse that is not inside a group. */
model_message *first_suitable(const model_handle *handle, const weir_get_options *options,
                              int64_t after);

/* ---- put.c and get.c ---- */

/* Ids that the queue manager makes up are taken from `stored`, the descriptor of the real put. */
model_result model_put(int handle, int32_t options, model_message message,
                       const weir_descriptor *stored);
model_result model_get(int handle, const weir_get_options *options);

#endif
