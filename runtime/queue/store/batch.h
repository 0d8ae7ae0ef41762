/* Changes that go to the store in one transaction; all zeros is an empty batch. It holds copies or
 * references of all it needs. Running out of memory is remembered, and fails the write. */
#ifndef WEIR_STORE_BATCH_H
#define WEIR_STORE_BATCH_H

#include <stdint.h>
#include <weir/blob.h>
#include <weir/buffer.h>

/* A row of the messages table. */
typedef struct weir_message_row {
    int64_t id;
    int64_t queue;
    int64_t body;
    int32_t backouts;
    bool shared; /* other rows may have the same body */
    weir_span record;
} weir_message_row;

typedef enum weir_change_kind {
    WEIR_CHANGE_SET_SETTING,
    WEIR_CHANGE_SET_QUEUE,
    WEIR_CHANGE_REMOVE_QUEUE,
    WEIR_CHANGE_SET_PROGRESS,
    WEIR_CHANGE_REMOVE_PROGRESS,
    WEIR_CHANGE_ADD_BODY,
    WEIR_CHANGE_ADD_MESSAGE,
    WEIR_CHANGE_SET_BACKOUTS,
} weir_change_kind;

typedef struct weir_change {
    weir_change_kind kind;
    weir_message_row row; /* the record's bytes are the next in the batch's `records` */
    weir_blob *body;
    union {
        int64_t progress;
        const char *setting;
    };
} weir_change;

static inline bool weir_change_adds_row(const weir_change *change) {
    return change->kind == WEIR_CHANGE_ADD_BODY || change->kind == WEIR_CHANGE_ADD_MESSAGE;
}

typedef struct weir_id_range {
    int64_t first;
    int64_t last;
} weir_id_range;

/* Removals are kept apart from the order of changes. That is safe since no id is used twice. */
typedef struct weir_batch {
    weir_buffer changes;          /* of weir_change */
    weir_buffer records;          /* of bytes */
    weir_buffer removed_messages; /* of weir_id_range */
    weir_buffer removed_bodies;   /* of weir_id_range */
    size_t size;                  /* roughly the bytes to write; 0 only if there is nothing */
} weir_batch;

/* The name is borrowed. */
void weir_batch_set_setting(weir_batch *batch, const char *name, weir_span value);

void weir_batch_set_queue(weir_batch *batch, int64_t id, weir_span definition);
void weir_batch_remove_queue(weir_batch *batch, int64_t id);

/* Where a reader has got to in a group; 0 once it has finished. */
void weir_batch_set_progress(weir_batch *batch, int64_t queue, weir_span group_id, int64_t next);

void weir_batch_add_body(weir_batch *batch, int64_t id, weir_blob *body);
void weir_batch_add_message(weir_batch *batch, const weir_message_row *row);
void weir_batch_set_backouts(weir_batch *batch, int64_t id, int32_t backouts);
void weir_batch_remove_message(weir_batch *batch, int64_t id);
void weir_batch_remove_body(weir_batch *batch, int64_t id);

/* Points each change's record at its bytes, once nothing more will be added. */
void weir_batch_locate_records(weir_batch *batch);

bool weir_batch_check(const weir_batch *batch, weir_error *error);
void weir_batch_clear(weir_batch *batch);
void weir_batch_free(weir_batch *batch);

#endif
