/* The store's insides, and its way of calling SQLite. */
#ifndef WEIR_STORE_DATABASE_H
#define WEIR_STORE_DATABASE_H

#include "queue/store/store.h"

#include <pthread.h>
#include <sqlite3.h>
#include <stdatomic.h>

enum {
    STORE_PAGE_SIZE = 16 * 1024
};

typedef enum store_statement {
    STATEMENT_BEGIN,
    STATEMENT_COMMIT,
    STATEMENT_SET_SETTING,
    STATEMENT_SET_QUEUE,
    STATEMENT_REMOVE_QUEUE,
    STATEMENT_SET_PROGRESS,
    STATEMENT_REMOVE_PROGRESS,
    STATEMENT_ADD_BODY,
    STATEMENT_ADD_MESSAGE,
    STATEMENT_ADD_BODIES,
    STATEMENT_ADD_MESSAGES,
    STATEMENT_SET_BACKOUTS,
    STATEMENT_REMOVE_MESSAGES,
    STATEMENT_REMOVE_BODIES,
    STATEMENT_LIST_REMOVAL,
    STATEMENT_LISTED_REMOVALS,
    STATEMENT_CLEAR_REMOVALS,
    STATEMENT_FREE_PAGES,
    STATEMENT_COUNT
} store_statement;

struct weir_store {
    sqlite3 *writer;
    sqlite3_stmt *statements[STATEMENT_COUNT];
    atomic_llong free_pages;
    size_t listed_removals;
    size_t bytes_while_listed;

    pthread_mutex_t reader_lock;
    sqlite3 *reader; /* in memory it is the writer, whose writes then take the lock too */
    sqlite3_stmt *read_small;
    char path[];
};

static inline bool store_is_in_memory(const weir_store *store) {
    return store->reader == store->writer;
}

/* Close the connection whatever the result. */
bool database_connect(const char *path, int flags, sqlite3 **database, weir_error *error);

/* Fills in the error from the connection's last one, and returns false. */
bool database_fail(sqlite3 *database, const char *doing, weir_error *error);

/* Makes durable what a process wrote to the log before it was killed. SQLite recovers such commits
 * without a sync, so they could be acted on and then lost. It must come after a first read. */
bool database_sync_log(sqlite3 *database, weir_error *error);

bool database_execute(sqlite3 *database, const char *sql, weir_error *error);
sqlite3_stmt *database_prepare(sqlite3 *database, const char *sql, weir_error *error);

/* Runs a statement that gives no rows, and resets it. */
bool database_run(sqlite3_stmt *statement, weir_error *error);

/* Runs a statement that gives one number, and resets it. */
bool database_number(sqlite3_stmt *statement, int64_t *number, weir_error *error);
bool database_query_number(sqlite3 *database, const char *sql, int64_t *number, weir_error *error);

/* Valid until the query moves on. */
weir_span column_bytes(sqlite3_stmt *query, int column);

/* The bytes free on the disk that has that file; 0 if that cannot be told. */
int64_t disk_room(const char *path);

/* The bytes in its write-ahead log; 0 if there is none. */
int64_t database_log_size(sqlite3 *database);

/* Refuses a file that is not a store, or is one from a newer Weir. */
bool store_check_format(sqlite3 *database, weir_error *error);

/* The query is at a row of SELECT * FROM messages. */
weir_message_row store_message_row(sqlite3_stmt *query);

bool store_prepare_reads(weir_store *store, weir_error *error);

/* Also deletes the rows that were left listed for removal, so it must come before any read. */
bool store_prepare_writes(weir_store *store, weir_error *error);

/* space.c */
bool store_count_free_pages(weir_store *store, weir_error *error);
void store_bound_log(weir_store *store);
void store_reuse_log_if_disk_is_full(weir_store *store);

/* removals.c: these need an open transaction. Rows from earlier batches go before the batch's
 * changes, so that new rows reuse their pages, which are then written once and not twice. */
typedef struct removal_plan {
    int64_t first_added;
    bool may_list;
} removal_plan;

bool store_remove_older_rows(weir_store *store, weir_batch *batch, removal_plan *plan,
                             weir_error *error);
bool store_remove_other_rows(weir_store *store, const weir_batch *batch, const removal_plan *plan,
                             weir_error *error);
bool store_delete_listed(weir_store *store, weir_error *error);

#endif
