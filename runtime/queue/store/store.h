/* The SQLite file that holds queues and messages. docs/architecture.md gives its format.
 *
 * One thread at a time may write or scan. Any thread may fetch or read settings meanwhile. */
#ifndef WEIR_STORE_H
#define WEIR_STORE_H

#include "queue/store/batch.h"

typedef struct weir_store weir_store;

/* Creates the file if there is none. One from a newer Weir is refused untouched. With a NULL
 * file, the store is in memory. */
weir_store *weir_store_open(const char *file, weir_error *error);
void weir_store_close(weir_store *store);

/* A setting that is absent reads as empty. Writing one is a synced commit of its own. */
bool weir_store_read_setting(weir_store *store, const char *name, weir_buffer *value,
                             weir_error *error);
bool weir_store_write_setting(weir_store *store, const char *name, const char *value,
                              weir_error *error);

/* Whether removed rows are still in the file. Writing an empty batch deletes them. */
bool weir_store_is_untidy(const weir_store *store);

typedef struct weir_store_visitor weir_store_visitor;
struct weir_store_visitor {
    bool (*queue)(weir_store_visitor *visitor, int64_t id, weir_span definition, weir_error *error);
    bool (*progress)(weir_store_visitor *visitor, int64_t queue, weir_span group_id, int64_t next,
                     weir_error *error);
    bool (*message)(weir_store_visitor *visitor, const weir_message_row *row, weir_error *error);
};

/* Visits every queue, every unfinished group, and then every message in order of id. */
bool weir_store_scan(weir_store *store, weir_store_visitor *visitor, weir_error *error);

/* The highest id of a message or a body, or 0. Damage can leave a body without its message. */
bool weir_store_last_id(weir_store *store, int64_t *id, weir_error *error);

/* Returns once the whole batch is on disk. After a failure the store must not be written again. */
bool weir_store_write(weir_store *store, weir_batch *batch, weir_error *error);

/* The bytes that can still be written: those free on the disk, and up to as many again that are
 * unused inside the file. Any thread. */
int64_t weir_store_room(weir_store *store);
int64_t weir_store_unused(const weir_store *store);

/* Gives up a little of what is unused, unless a full disk or damage prevents it. It is a write. */
bool weir_store_shrink(weir_store *store, weir_error *error);

/* Moves the log into the file, and cuts off what shrinking gave up. Writes do so now and then. */
void weir_store_settle(weir_store *store);

typedef struct weir_fetch {
    int64_t message_id;
    int64_t body_id;
    weir_blob *record; /* both NULL if either is missing or damaged */
    weir_blob *body;
    uint64_t body_checksum;
} weir_fetch;

/* Reads messages in order until they are all read or come to `byte_limit`, and says how many in
 * `*count`, also when it fails. The caller releases their blobs. */
bool weir_store_fetch(weir_store *store, weir_fetch *fetches, size_t *count, size_t byte_limit,
                      weir_error *error);

/* Reads one message with at most `limit` bytes of its body. A body that is cut is not checked. */
bool weir_store_peek(weir_store *store, weir_fetch *fetch, size_t limit, size_t *body_length,
                     weir_error *error);

#endif
