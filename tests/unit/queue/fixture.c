#include "fixture.h"

#include <limits.h>
#include <sqlite3.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>
#include <weir/host/field_setting.h>

test_client first;
test_client second;
weir_descriptor last;
char logged[WEIR_ERROR_LINE_SIZE];

static char folder[256];
static char path[PATH_MAX];
static weir_queue_manager *manager;
static weir_buffer body_text;
static weir_buffer all_text;
static weir_buffer last_properties;

static void keep_log_entry(const weir_log *log, const weir_log_entry *entry) {
    (void)log;
    weir_span_copy(entry->text, logged, sizeof logged);
}

static bool wait_until(weir_waiter *waiter, int64_t deadline, weir_error *wait_error) {
    test_client *client = (test_client *)waiter;
    void (*on_wait)(void) = client->on_wait;
    (void)wait_error;
    client->on_wait = NULL;
    if (on_wait) {
        on_wait();
    } else {
        fake_clock_advance(weir_time_until(&fake_clock, deadline));
    }
    return true;
}

static void count_wake(weir_waiter *waiter) {
    ((test_client *)waiter)->wakes++;
}

static weir_queue *provide(weir_session *session, const char *name) {
    weir_queue_definition definition = queue_named(name);
    assert_ok(weir_session_define(session, &definition, false, &error));
    weir_open_options options = {.name = name, .options = ALL_ACCESS};
    weir_queue *queue = weir_queue_open(session, &options, &error);
    assert_ok(queue != NULL);
    return queue;
}

void connect_client(test_client *client) {
    *client = (test_client){.waiter = {.wait = wait_until, .wake = count_wake}};
    client->session = manager->connect(manager, &client->waiter, &error);
    assert_ok(client->session != NULL);
    client->a = provide(client->session, "A");
    client->b = provide(client->session, "B");
}

void disconnect_client(const test_client *client) {
    weir_queue_close(client->a);
    weir_queue_close(client->b);
    weir_session_disconnect(client->session);
}

void start_again(void) {
    static const weir_log log = {.write = keep_log_entry};
    weir_embedded_options options = {.path = path, .clock = &fake_clock, .log = &log};
    manager = weir_embedded_open(&options, &error);
    assert_ok(manager != NULL);
    connect_client(&first);
    connect_client(&second);
}

void quiesce(void) {
    weir_embedded_quiesce(manager);
}

void stop_cleanly(void) {
    disconnect_client(&first);
    disconnect_client(&second);
    assert_ok(weir_embedded_close(manager, &error));
    manager = NULL;
}

void restart(void) {
    stop_cleanly();
    start_again();
}

/* SQLite's own copy of what is committed. Reading the files directly would drop its locks. */
void crash_with(void (*clean_up)(void)) {
    char copy[PATH_MAX];
    char sql[2 * PATH_MAX];
    snprintf(copy, sizeof copy, "%s/copy.db", folder);
    snprintf(sql, sizeof sql, "VACUUM INTO '%s'", copy);
    assert_ok(weir_session_sync(first.session, &error));
    query_store(sql);
    if (clean_up) {
        clean_up();
    }
    stop_cleanly();
    ck_assert_int_eq(rename(copy, path), 0);
    start_again();
}

void crash(void) {
    crash_with(NULL);
}

int64_t query_store(const char *sql) {
    sqlite3 *database = NULL;
    sqlite3_stmt *statement = NULL;
    ck_assert_int_eq(sqlite3_open(path, &database), SQLITE_OK);
    ck_assert_int_eq(sqlite3_prepare_v2(database, sql, -1, &statement, NULL), SQLITE_OK);
    int result = sqlite3_step(statement);
    ck_assert_msg(result == SQLITE_ROW || result == SQLITE_DONE, "%s", sqlite3_errmsg(database));
    int64_t number = result == SQLITE_ROW ? sqlite3_column_int64(statement, 0) : 0;
    sqlite3_finalize(statement);
    sqlite3_close(database);
    return number;
}

const char *store_path(void) {
    return path;
}

static void set_up(void) {
    const char *scratch = getenv("TMPDIR");
    snprintf(folder, sizeof folder, "%s/weir-test-XXXXXX", scratch ? scratch : P_tmpdir);
    ck_assert_ptr_nonnull(mkdtemp(folder));
    snprintf(path, sizeof path, "%s/store.db", folder);
    start_again();
}

static void tear_down(void) {
    if (manager) {
        stop_cleanly();
    }
    ck_assert_int_eq(unlink(path), 0);
    ck_assert_int_eq(rmdir(folder), 0);
}

void use_queue_fixture(TCase *tests) {
    tcase_add_checked_fixture(tests, set_up, tear_down);
}

weir_queue_status status_of(const char *name) {
    weir_buffer found = {0};
    weir_queue_status status;
    assert_ok(weir_session_inquire(first.session, name, &found, &error));
    memcpy(&status, weir_buffer_span(&found).data, sizeof status);
    weir_buffer_free(&found);
    return status;
}

void define(const weir_queue_definition *definition) {
    assert_ok(weir_session_define(first.session, definition, true, &error));
}

weir_queue_definition queue_named(const char *name) {
    weir_queue_definition definition = weir_default_queue;
    weir_span_copy(weir_span_of(name), definition.name, sizeof definition.name);
    return definition;
}

weir_queue *try_open(const test_client *client, const char *name, int32_t options) {
    weir_open_options open = {.name = name, .options = options, .dynamic_name = "MADE.*"};
    return weir_queue_open(client->session, &open, &error);
}

weir_queue *open_with(const test_client *client, const weir_open_options *options) {
    weir_queue *queue = weir_queue_open(client->session, options, &error);
    assert_ok(queue != NULL);
    return queue;
}

void redefine(const char *name, void (*change)(weir_queue_definition *)) {
    weir_queue_status status = status_of(name);
    change(&status.definition);
    define(&status.definition);
}

int64_t depth_of(const char *name) {
    return status_of(name).depth;
}

bool try_put(weir_queue *queue, int32_t options, const char *body, const char *settings) {
    weir_envelope envelope = {weir_default_descriptor, NULL,
                              weir_blob_copy(weir_span_of(body), &error)};
    for (weir_span rest = weir_span_of(settings); rest.length > 0;) {
        weir_span word;
        char text[128];
        weir_field_setting setting;
        weir_span_split(rest, ' ', &word, &rest);
        weir_span_copy(word, text, sizeof text);
        assert_ok(weir_field_setting_parse(text, &setting, &error));
        assert_ok(weir_field_setting_apply(&setting, &envelope, &error));
    }
    size_t done = 0;
    bool ok =
        weir_queue_put(queue, &(weir_put_options){.options = options}, &envelope, 1, &done, &error);
    last = envelope.descriptor;
    weir_envelope_release(&envelope);
    return ok;
}

void put(weir_queue *queue, int32_t options, const char *body, const char *settings) {
    assert_ok(try_put(queue, options, body, settings));
}

const char *try_get_with(weir_queue *queue, const weir_get_options *options) {
    weir_envelope envelope;
    size_t count = 0;
    if (!weir_queue_get(queue, options, &envelope, 1, &count, &error)) {
        return NULL;
    }
    if (count == 0) {
        return "(none)";
    }
    last = envelope.descriptor;
    last_properties.length = 0;
    weir_buffer_append_span(&last_properties, weir_blob_span(envelope.properties));
    body_text.length = 0;
    weir_buffer_append_span(&body_text, weir_blob_span(envelope.body));
    weir_envelope_release(&envelope);
    return weir_buffer_text(&body_text);
}

const char *try_get(weir_queue *queue, int32_t options) {
    return try_get_with(queue, &(weir_get_options){.options = options});
}

const char *get_with(weir_queue *queue, const weir_get_options *options) {
    const char *body = try_get_with(queue, options);
    assert_ok(body != NULL);
    return body;
}

weir_value last_property(const char *name) {
    return weir_properties_find(weir_buffer_span(&last_properties), weir_span_of(name));
}

int warning_on(const weir_queue *queue) {
    return weir_queue_outcome(queue)->warning;
}

const char *get(weir_queue *queue, int32_t options) {
    return get_with(queue, &(weir_get_options){.options = options});
}

const char *browse_all(weir_queue *queue) {
    all_text.length = 0;
    const char *body = get(queue, WEIR_MQGMO_BROWSE_FIRST);
    for (; strcmp(body, "(none)") != 0; body = get(queue, WEIR_MQGMO_BROWSE_NEXT)) {
        weir_buffer_format(&all_text, "%s%s", all_text.length > 0 ? " " : "", body);
    }
    return weir_buffer_text(&all_text);
}

const char *get_all(weir_queue *queue, int32_t options) {
    all_text.length = 0;
    for (const char *body; strcmp(body = get(queue, options), "(none)") != 0;) {
        weir_buffer_format(&all_text, "%s%s", all_text.length > 0 ? " " : "", body);
    }
    return weir_buffer_text(&all_text);
}

void commit(const test_client *client) {
    assert_ok(weir_session_commit(client->session, WEIR_WHOLE_UNIT, &error));
}

void back_out(const test_client *client) {
    weir_session_rollback(client->session, WEIR_WHOLE_UNIT, WEIR_BACKOUT_COUNTED);
}

weir_id id_of(const char *text) {
    weir_id id;
    assert_ok(weir_id_parse(weir_span_of(text), &id, &error));
    return id;
}
