/* Reading the store: all of it at start, and messages as they are wanted. */
#include "queue/store/database.h"
#include "queue/store/record.h"

static bool visit_queue(sqlite3_stmt *query, weir_store_visitor *visitor, weir_error *error) {
    return visitor->queue(visitor, sqlite3_column_int64(query, 0), column_bytes(query, 1), error);
}

static bool visit_progress(sqlite3_stmt *query, weir_store_visitor *visitor, weir_error *error) {
    return visitor->progress(visitor, sqlite3_column_int64(query, 0), column_bytes(query, 1),
                             sqlite3_column_int64(query, 2), error);
}

weir_message_row store_message_row(sqlite3_stmt *query) {
    return (weir_message_row){
        .id = sqlite3_column_int64(query, 0),
        .queue = sqlite3_column_int64(query, 1),
        .body = sqlite3_column_int64(query, 2),
        .shared = sqlite3_column_int(query, 3) != 0,
        .backouts = sqlite3_column_int(query, 4),
        .record = column_bytes(query, 5),
    };
}

static bool visit_message(sqlite3_stmt *query, weir_store_visitor *visitor, weir_error *error) {
    weir_message_row row = store_message_row(query);
    return visitor->message(visitor, &row, error);
}

static bool scan_table(weir_store *store, const char *sql,
                       bool (*visit)(sqlite3_stmt *, weir_store_visitor *, weir_error *),
                       weir_store_visitor *visitor, weir_error *error) {
    sqlite3_stmt *query = database_prepare(store->writer, sql, error);
    if (!query) {
        return false;
    }
    int result;
    while ((result = sqlite3_step(query)) == SQLITE_ROW && visit(query, visitor, error)) {
    }
    if (result != SQLITE_ROW && result != SQLITE_DONE) {
        database_fail(store->writer, "read", error);
    }
    sqlite3_finalize(query);
    return result == SQLITE_DONE;
}

bool weir_store_scan(weir_store *store, weir_store_visitor *visitor, weir_error *error) {
    return scan_table(store, "SELECT * FROM queues ORDER BY id", visit_queue, visitor, error) &&
           scan_table(store, "SELECT * FROM progress", visit_progress, visitor, error) &&
           scan_table(store, "SELECT * FROM messages ORDER BY id", visit_message, visitor, error);
}

bool weir_store_last_id(weir_store *store, int64_t *id, weir_error *error) {
    return database_query_number(store->writer,
                                 "SELECT max(id) FROM (SELECT max(id) AS id FROM messages"
                                 " UNION ALL SELECT max(id) FROM bodies)",
                                 id, error);
}

bool weir_store_read_setting(weir_store *store, const char *name, weir_buffer *value,
                             weir_error *error) {
    pthread_mutex_lock(&store->reader_lock);
    sqlite3_stmt *query =
        database_prepare(store->reader, "SELECT value FROM settings WHERE name = ?", error);
    bool ok = query != NULL;
    if (ok) {
        sqlite3_bind_text(query, 1, name, -1, SQLITE_STATIC);
        int result = sqlite3_step(query);
        weir_buffer_append_span(value,
                                result == SQLITE_ROW ? column_bytes(query, 0) : WEIR_SPAN(""));
        ok = result == SQLITE_ROW || result == SQLITE_DONE ||
             database_fail(store->reader, "read", error);
    }
    sqlite3_finalize(query);
    pthread_mutex_unlock(&store->reader_lock);
    return ok && weir_buffer_check(value, error);
}

/* A column, read by SQLite's blob handle: moving one to the next row is a short step in the tree,
 * and it copies straight into our memory. An open handle keeps a read transaction open. */
typedef struct column_reader {
    sqlite3 *database;
    const char *table;
    const char *column;
    sqlite3_blob *handle;
    size_t limit;  /* on the bytes read of a row, unless it is 0 */
    size_t length; /* of the whole of the last row read */
} column_reader;

static int move_to_row(column_reader *reader, int64_t id) {
    if (reader->handle) {
        return sqlite3_blob_reopen(reader->handle, id);
    }
    return sqlite3_blob_open(reader->database, "main", reader->table, reader->column, id, 0,
                             &reader->handle);
}

/* A row that is missing or corrupt gives NULL, and is no failure. */
static bool read_column(column_reader *reader, int64_t id, weir_blob **bytes, weir_error *error) {
    *bytes = NULL;
    int result = move_to_row(reader, id);
    if (result == SQLITE_OK) {
        reader->length = (size_t)sqlite3_blob_bytes(reader->handle);
        bool is_cut = reader->limit > 0 && reader->limit < reader->length;
        size_t length = is_cut ? reader->limit : reader->length;
        char *data = NULL;
        if (!(*bytes = weir_blob_new(length, &data, error))) {
            return false;
        }
        result = sqlite3_blob_read(reader->handle, data, (int)length, 0);
    }
    if (result == SQLITE_OK) {
        return true;
    }
    bool ok = result == SQLITE_ERROR || result == SQLITE_CORRUPT ||
              database_fail(reader->database, "read", error);
    weir_blob_release(*bytes);
    *bytes = NULL;
    sqlite3_blob_close(reader->handle); /* it is of no use after a failure */
    reader->handle = NULL;
    return ok;
}

static bool keep_if_intact(weir_fetch *fetch) {
    fetch->body_checksum = weir_checksum(weir_blob_span(fetch->body));
    if (!fetch->record || !fetch->body ||
        !weir_record_vouches_for(weir_blob_span(fetch->record), fetch->body_checksum)) {
        weir_blob_release(fetch->record);
        weir_blob_release(fetch->body);
        fetch->record = NULL;
        fetch->body = NULL;
    }
    return fetch->record != NULL;
}

static bool fetch_one(column_reader *records, column_reader *bodies, weir_fetch *fetch,
                      weir_error *error) {
    fetch->body = NULL;
    bool ok = read_column(records, fetch->message_id, &fetch->record, error) &&
              read_column(bodies, fetch->body_id, &fetch->body, error);
    keep_if_intact(fetch);
    return ok;
}

bool store_prepare_reads(weir_store *store, weir_error *error) {
    store->read_small = database_prepare(store->reader,
                                         "SELECT record, data FROM messages, bodies"
                                         " WHERE messages.id = ? AND bodies.id = ?"
                                         " AND length(data) <= 65536",
                                         error);
    return store->read_small != NULL;
}

/* Opening a blob handle compiles a statement, which only a run of rows or a large body repays.
 * Whatever this shortcut does not get is left for the handles to read, or to explain. */
static bool fetch_small(weir_store *store, weir_fetch *fetch) {
    sqlite3_stmt *query = store->read_small;
    weir_error ignored;
    sqlite3_bind_int64(query, 1, fetch->message_id);
    sqlite3_bind_int64(query, 2, fetch->body_id);
    bool found = sqlite3_step(query) == SQLITE_ROW;
    fetch->record = found ? weir_blob_copy(column_bytes(query, 0), &ignored) : NULL;
    fetch->body = found ? weir_blob_copy(column_bytes(query, 1), &ignored) : NULL;
    sqlite3_reset(query);
    return keep_if_intact(fetch);
}

bool weir_store_fetch(weir_store *store, weir_fetch *fetches, size_t *count, size_t byte_limit,
                      weir_error *error) {
    column_reader records = {.database = store->reader, .table = "messages", .column = "record"};
    column_reader bodies = {.database = store->reader, .table = "bodies", .column = "data"};
    size_t bytes = 0;
    bool ok = true;

    pthread_mutex_lock(&store->reader_lock);
    size_t done = *count == 1 && fetch_small(store, fetches) ? 1 : 0;
    while (done < *count && bytes < byte_limit) {
        weir_fetch *fetch = &fetches[done];
        if (!(ok = fetch_one(&records, &bodies, fetch, error))) {
            break;
        }
        bytes += weir_blob_span(fetch->record).length + weir_blob_span(fetch->body).length;
        done++;
    }
    sqlite3_blob_close(records.handle);
    sqlite3_blob_close(bodies.handle);
    pthread_mutex_unlock(&store->reader_lock);

    *count = done;
    return ok;
}

bool weir_store_peek(weir_store *store, weir_fetch *fetch, size_t limit, size_t *body_length,
                     weir_error *error) {
    column_reader records = {.database = store->reader, .table = "messages", .column = "record"};
    column_reader bodies = {
        .database = store->reader, .table = "bodies", .column = "data", .limit = limit};
    fetch->body = NULL;

    pthread_mutex_lock(&store->reader_lock);
    bool ok = read_column(&records, fetch->message_id, &fetch->record, error) &&
              read_column(&bodies, fetch->body_id, &fetch->body, error);
    sqlite3_blob_close(records.handle);
    sqlite3_blob_close(bodies.handle);
    pthread_mutex_unlock(&store->reader_lock);

    *body_length = bodies.length;
    bool is_cut = fetch->body && bodies.length > limit;
    if (!is_cut || !weir_record_is_intact(weir_blob_span(fetch->record))) {
        keep_if_intact(fetch);
    }
    return ok;
}
