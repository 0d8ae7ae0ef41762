/* Writing a batch as one synced transaction. */
#include "queue/store/database.h"

/* Starting and ending a statement costs as much as adding a row, so rows go in eights. */
#define EIGHT(row) row "," row "," row "," row "," row "," row "," row "," row
#define BODY_ROW "(?, ?)"
#define MESSAGE_ROW "(?, ?, ?, ?, ?, ?)"

enum {
    ROWS_AT_ONCE = 8,
    BODY_COLUMNS = 2,
    MESSAGE_COLUMNS = 6,
};

static const char *const statement_texts[STATEMENT_COUNT] = {
    [STATEMENT_BEGIN] = "BEGIN IMMEDIATE",
    [STATEMENT_COMMIT] = "COMMIT",
    [STATEMENT_SET_SETTING] = "REPLACE INTO settings VALUES (?, ?)",
    [STATEMENT_SET_QUEUE] = "REPLACE INTO queues VALUES (?, ?)",
    [STATEMENT_REMOVE_QUEUE] = "DELETE FROM queues WHERE id = ?",
    [STATEMENT_SET_PROGRESS] = "REPLACE INTO progress VALUES (?, ?, ?)",
    [STATEMENT_REMOVE_PROGRESS] = "DELETE FROM progress WHERE queue = ? AND group_id = ?",
    [STATEMENT_ADD_BODY] = "INSERT INTO bodies VALUES " BODY_ROW,
    [STATEMENT_ADD_MESSAGE] = "INSERT INTO messages VALUES " MESSAGE_ROW,
    /* Any failure ends the transaction, and saying so spares SQLite a journal of the statement. */
    [STATEMENT_ADD_BODIES] = "INSERT OR ROLLBACK INTO bodies VALUES " EIGHT(BODY_ROW),
    [STATEMENT_ADD_MESSAGES] = "INSERT OR ROLLBACK INTO messages VALUES " EIGHT(MESSAGE_ROW),
    [STATEMENT_SET_BACKOUTS] = "UPDATE messages SET backouts = ?2 WHERE id = ?1",
    [STATEMENT_REMOVE_MESSAGES] = "DELETE FROM messages WHERE id BETWEEN ? AND ?",
    [STATEMENT_REMOVE_BODIES] = "DELETE FROM bodies WHERE id BETWEEN ? AND ?",
    [STATEMENT_LIST_REMOVAL] = "INSERT INTO removals VALUES (?, ?, ?)",
    [STATEMENT_LISTED_REMOVALS] = "SELECT * FROM removals ORDER BY of_bodies, first",
    /* With no WHERE, SQLite would write, and so sync, even if the table is empty. */
    [STATEMENT_CLEAR_REMOVALS] = "DELETE FROM removals WHERE true",
    [STATEMENT_FREE_PAGES] = "PRAGMA freelist_count",
};

bool store_prepare_writes(weir_store *store, weir_error *error) {
    for (size_t i = 0; i < STATEMENT_COUNT; i++) {
        store->statements[i] = database_prepare(store->writer, statement_texts[i], error);
        if (!store->statements[i]) {
            return false;
        }
    }
    return database_run(store->statements[STATEMENT_BEGIN], error) &&
           store_delete_listed(store, error) && store_count_free_pages(store, error) &&
           database_run(store->statements[STATEMENT_COMMIT], error);
}

/* Binding a blob in place fails only past SQLite's limit of 1 GB, ten times Weir's. */
static void bind_bytes(sqlite3_stmt *statement, int parameter, weir_span bytes) {
    sqlite3_bind_blob64(statement, parameter, bytes.data, bytes.length, SQLITE_STATIC);
}

static store_statement statement_for(weir_change_kind kind) {
    static const store_statement statements[] = {
        [WEIR_CHANGE_SET_SETTING] = STATEMENT_SET_SETTING,
        [WEIR_CHANGE_SET_QUEUE] = STATEMENT_SET_QUEUE,
        [WEIR_CHANGE_REMOVE_QUEUE] = STATEMENT_REMOVE_QUEUE,
        [WEIR_CHANGE_SET_PROGRESS] = STATEMENT_SET_PROGRESS,
        [WEIR_CHANGE_REMOVE_PROGRESS] = STATEMENT_REMOVE_PROGRESS,
        [WEIR_CHANGE_ADD_BODY] = STATEMENT_ADD_BODY,
        [WEIR_CHANGE_ADD_MESSAGE] = STATEMENT_ADD_MESSAGE,
        [WEIR_CHANGE_SET_BACKOUTS] = STATEMENT_SET_BACKOUTS,
    };
    return statements[kind];
}

/* Binds the parameters from `first` on. */
static void bind_change(sqlite3_stmt *statement, int first, const weir_change *change) {
    const weir_message_row *row = &change->row;
    sqlite3_bind_int64(statement, first, row->id);
    switch (change->kind) {
    case WEIR_CHANGE_REMOVE_QUEUE:
        break;
    case WEIR_CHANGE_SET_SETTING:
        sqlite3_bind_text(statement, first, change->setting, -1, SQLITE_STATIC);
        bind_bytes(statement, first + 1, row->record);
        break;
    case WEIR_CHANGE_SET_QUEUE:
    case WEIR_CHANGE_REMOVE_PROGRESS:
        bind_bytes(statement, first + 1, row->record);
        break;
    case WEIR_CHANGE_SET_PROGRESS:
        bind_bytes(statement, first + 1, row->record);
        sqlite3_bind_int64(statement, first + 2, change->progress);
        break;
    case WEIR_CHANGE_ADD_BODY:
        bind_bytes(statement, first + 1, weir_blob_span(change->body));
        break;
    case WEIR_CHANGE_ADD_MESSAGE:
        sqlite3_bind_int64(statement, first + 1, row->queue);
        sqlite3_bind_int64(statement, first + 2, row->body);
        sqlite3_bind_int(statement, first + 3, row->shared);
        sqlite3_bind_int(statement, first + 4, row->backouts);
        bind_bytes(statement, first + 5, row->record);
        break;
    case WEIR_CHANGE_SET_BACKOUTS:
        sqlite3_bind_int(statement, first + 1, row->backouts);
        break;
    }
}

static bool apply_change(weir_store *store, const weir_change *change, weir_error *error) {
    sqlite3_stmt *statement = store->statements[statement_for(change->kind)];
    bind_change(statement, 1, change);
    return database_run(statement, error);
}

static bool add_rows(weir_store *store, const weir_batch *batch, weir_change_kind kind,
                     weir_error *error) {
    bool of_bodies = kind == WEIR_CHANGE_ADD_BODY;
    sqlite3_stmt *many =
        store->statements[of_bodies ? STATEMENT_ADD_BODIES : STATEMENT_ADD_MESSAGES];
    int columns = of_bodies ? BODY_COLUMNS : MESSAGE_COLUMNS;
    const weir_change *changes = (const weir_change *)batch->changes.data;
    const weir_change *waiting[ROWS_AT_ONCE];
    int count = 0;
    bool ok = true;
    for (size_t i = 0; ok && i < batch->changes.length / sizeof *changes; i++) {
        if (changes[i].kind == kind) {
            bind_change(many, 1 + count * columns, &changes[i]);
            waiting[count++] = &changes[i];
        }
        if (count == ROWS_AT_ONCE) {
            ok = database_run(many, error);
            count = 0;
        }
    }
    for (int i = 0; ok && i < count; i++) {
        ok = apply_change(store, waiting[i], error);
    }
    return ok;
}

/* Rows are added first, as a later change may be to one of them, and an earlier one cannot. */
static bool apply_changes(weir_store *store, weir_batch *batch, weir_error *error) {
    weir_batch_locate_records(batch);
    const weir_change *changes = (const weir_change *)batch->changes.data;
    bool ok = add_rows(store, batch, WEIR_CHANGE_ADD_BODY, error) &&
              add_rows(store, batch, WEIR_CHANGE_ADD_MESSAGE, error);
    for (size_t i = 0; ok && i < batch->changes.length / sizeof *changes; i++) {
        ok = weir_change_adds_row(&changes[i]) || apply_change(store, &changes[i], error);
    }
    return ok;
}

bool weir_store_write_setting(weir_store *store, const char *name, const char *value,
                              weir_error *error) {
    weir_change change = {
        .kind = WEIR_CHANGE_SET_SETTING, .setting = name, .row.record = weir_span_of(value)};
    return apply_change(store, &change, error);
}

static bool write_batch(weir_store *store, weir_batch *batch, weir_error *error) {
    sqlite3_stmt **statements = store->statements;
    removal_plan plan;
    return weir_batch_check(batch, error) && database_run(statements[STATEMENT_BEGIN], error) &&
           store_remove_older_rows(store, batch, &plan, error) &&
           apply_changes(store, batch, error) &&
           store_remove_other_rows(store, batch, &plan, error) &&
           store_count_free_pages(store, error) &&
           database_run(statements[STATEMENT_COMMIT], error);
}

bool weir_store_write(weir_store *store, weir_batch *batch, weir_error *error) {
    if (!store_is_in_memory(store)) {
        store_reuse_log_if_disk_is_full(store);
        return write_batch(store, batch, error);
    }
    pthread_mutex_lock(&store->reader_lock);
    bool ok = write_batch(store, batch, error);
    pthread_mutex_unlock(&store->reader_lock);
    return ok;
}
