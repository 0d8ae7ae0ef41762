/* Removing rows. Deleting one on its own rewrites a whole page, so a batch with many such only
 * lists them in the `removals` table. They are deleted later in order, when many share a page. */
#include "queue/store/database.h"

#include <stdlib.h>
#include <weir/clock.h>

enum {
    FEWEST_RANGES_TO_LIST = 64,
    NEARBY = 16, /* ids this close are likely to be on one page */

    /* These bound the pause to catch up, and the space that is reused late. */
    MOST_LISTED = 100000,
    MOST_BYTES_WHILE_LISTED = 64 * 1024 * 1024,
    LEAST_ROOM_TO_LIST = 1024 * 1024 * 1024,
};

static size_t count_ranges(const weir_buffer *ranges) {
    return ranges->length / sizeof(weir_id_range);
}

static int compare_ranges(const void *left, const void *right) {
    int64_t a = ((const weir_id_range *)left)->first;
    int64_t b = ((const weir_id_range *)right)->first;
    return (a > b) - (a < b);
}

static void sort_and_join(weir_buffer *buffer) {
    weir_id_range *ranges = (weir_id_range *)buffer->data;
    size_t count = count_ranges(buffer);
    if (count == 0) {
        return;
    }
    qsort(ranges, count, sizeof *ranges, compare_ranges);
    size_t last = 0;
    for (size_t i = 1; i < count; i++) {
        if (ranges[i].first == ranges[last].last + 1) {
            ranges[last].last = ranges[i].last;
        } else {
            ranges[++last] = ranges[i];
        }
    }
    buffer->length = (last + 1) * sizeof *ranges;
}

static bool delete_range(weir_store *store, bool of_bodies, weir_id_range range,
                         weir_error *error) {
    sqlite3_stmt *removal =
        store->statements[of_bodies ? STATEMENT_REMOVE_BODIES : STATEMENT_REMOVE_MESSAGES];
    sqlite3_bind_int64(removal, 1, range.first);
    sqlite3_bind_int64(removal, 2, range.last);
    return database_run(removal, error);
}

static bool list_range(weir_store *store, bool of_bodies, weir_id_range range, weir_error *error) {
    sqlite3_stmt *addition = store->statements[STATEMENT_LIST_REMOVAL];
    sqlite3_bind_int(addition, 1, of_bodies);
    sqlite3_bind_int64(addition, 2, range.first);
    sqlite3_bind_int64(addition, 3, range.last);
    store->listed_removals++;
    return database_run(addition, error);
}

static bool remove_ranges(weir_store *store, bool of_bodies, const weir_buffer *buffer,
                          const removal_plan *plan, bool of_older_rows, weir_error *error) {
    const weir_id_range *ranges = (const weir_id_range *)buffer->data;
    bool ok = true;
    for (size_t i = 0; ok && i < count_ranges(buffer); i++) {
        if ((ranges[i].last < plan->first_added) != of_older_rows) {
            continue;
        }
        bool is_alone = i > 0 && ranges[i].first - ranges[i - 1].last > NEARBY &&
                        ranges[i].last - ranges[i].first < NEARBY;
        ok = plan->may_list && is_alone ? list_range(store, of_bodies, ranges[i], error)
                                        : delete_range(store, of_bodies, ranges[i], error);
    }
    return ok;
}

bool store_delete_listed(weir_store *store, weir_error *error) {
    sqlite3_stmt *query = store->statements[STATEMENT_LISTED_REMOVALS];
    bool ok = true;
    int result = SQLITE_DONE;
    while (ok && (result = sqlite3_step(query)) == SQLITE_ROW) {
        weir_id_range range = {sqlite3_column_int64(query, 1), sqlite3_column_int64(query, 2)};
        ok = delete_range(store, sqlite3_column_int(query, 0) != 0, range, error);
    }
    ok = ok && (result == SQLITE_DONE || database_fail(store->writer, "read", error));
    sqlite3_reset(query);
    store->listed_removals = 0;
    store->bytes_while_listed = 0;
    return ok && database_run(store->statements[STATEMENT_CLEAR_REMOVALS], error);
}

bool weir_store_is_untidy(const weir_store *store) {
    return store->listed_removals > 0;
}

static int64_t first_added(const weir_batch *batch) {
    const weir_change *changes = (const weir_change *)batch->changes.data;
    int64_t first = INT64_MAX;
    for (size_t i = 0; i < batch->changes.length / sizeof *changes; i++) {
        first = weir_change_adds_row(&changes[i]) ? weir_least(first, changes[i].row.id) : first;
    }
    return first;
}

bool store_remove_older_rows(weir_store *store, weir_batch *batch, removal_plan *plan,
                             weir_error *error) {
    sort_and_join(&batch->removed_messages);
    sort_and_join(&batch->removed_bodies);
    store->bytes_while_listed += store->listed_removals > 0 ? batch->size : 0;
    plan->first_added = first_added(batch);
    plan->may_list = count_ranges(&batch->removed_messages) >= FEWEST_RANGES_TO_LIST &&
                     store->listed_removals < MOST_LISTED &&
                     store->bytes_while_listed < MOST_BYTES_WHILE_LISTED &&
                     weir_store_room(store) >= LEAST_ROOM_TO_LIST;
    return remove_ranges(store, false, &batch->removed_messages, plan, true, error) &&
           remove_ranges(store, true, &batch->removed_bodies, plan, true, error);
}

bool store_remove_other_rows(weir_store *store, const weir_batch *batch, const removal_plan *plan,
                             weir_error *error) {
    return remove_ranges(store, false, &batch->removed_messages, plan, false, error) &&
           remove_ranges(store, true, &batch->removed_bodies, plan, false, error) &&
           (plan->may_list || store->listed_removals == 0 || store_delete_listed(store, error));
}
