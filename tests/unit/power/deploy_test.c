/* A power cut at each write of a real server that is given one deploy after another. */
#include "api/api.h"
#include "disk.h"
#include "server/server.h"
#include "support/test.h"

#include <fcntl.h>
#include <semaphore.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#define STATE_QUEUE "WEIR.STATE.f.keep"

enum {
    LAST_VERSION = 3
};

/* The node `keep` changes its type with each version, so each deploy must discard its state. */
static const struct {
    const char *node;
    const char *wires;
    int records; /* after one message */
} kinds[] = {
    {"<Collect name='keep' count='2'/>", "<wire from='keep.timeout' to='rest'/>", 3},
    {"<Deduplicate name='keep'/>", "", 1},
};

static char folder[] = P_tmpdir "/weir-power-XXXXXX";
static data_directory directory;
static server weir;
static sem_t changed;

static void note_change(weir_waiter *waiter) {
    (void)waiter;
    sem_post(&changed);
}

static bool open_server(void) {
    static weir_waiter waiter = {.wake = note_change};
    weir = (server){.log = weir_silent_log(), .directory = directory};
    return server_open(&weir, NULL, &waiter, &waiter, &error);
}

/* A version's flow tells of each message on a queue of its own. */
static bundle project_at(int version) {
    weir_buffer flow = {0};
    weir_buffer_format(&flow,
                       "<flow name='f'><MQInput name='in' queue='IN'/>"
                       "<MQOutput name='tell' queue='OUT.%d'/>%s<Discard name='rest'/>"
                       "<wire from='in' to='tell'/><wire from='tell' to='keep'/>"
                       "<wire from='keep' to='rest'/>%s</flow>",
                       version, kinds[version % 2].node, kinds[version % 2].wires);
    bundle files = {0};
    if (version > 0) {
        assert_ok(bundle_add(&files, "f.flow.xml", weir_buffer_span(&flow), &error));
    }
    weir_buffer_free(&flow);
    return files;
}

static bool deploy_version(int version) {
    bundle files = project_at(version);
    weir_buffer json = {0};
    bundle_write(&files, &json);
    api_request request = {"POST", "/api/deploy?discardState=true",
                           .body = weir_buffer_span(&json)};
    api_response response = {0};
    api_answer(&weir, &request, &response);
    weir_error_set(&error, WEIR_ERROR_INVALID, "%s", weir_buffer_text(&response.body));
    weir_buffer_free(&response.headers);
    weir_buffer_free(&response.body);
    weir_buffer_free(&json);
    bundle_free(&files);
    return response.status == 200;
}

static bool await_rest(void) {
    while (weir_embedded_check(weir.host.queues, &error)) {
        weir_engine_state state = weir_engine_inspect(weir.engine, &error);
        if (state != WEIR_ENGINE_BUSY) {
            return state == WEIR_ENGINE_IDLE;
        }
        sem_wait(&changed);
    }
    return false;
}

static bool pass_message(void) {
    weir_open_options open = {.name = "IN", .options = WEIR_MQOO_OUTPUT};
    weir_put_options put = {.options = WEIR_MQPMO_NO_SYNCPOINT};
    weir_envelope empty = {.descriptor = weir_default_descriptor};
    weir_queue *queue = weir_queue_open(weir.session, &open, &error);
    bool ok = queue && weir_queue_put(queue, &put, &empty, 1, &(size_t){0}, &error);
    weir_envelope_release(&empty);
    weir_queue_close(queue);
    return ok && await_rest() && weir_session_sync(weir.session, &error);
}

/* Gives the last version that was acknowledged. */
static int deploy_until_halted(void) {
    int acknowledged = 0;
    bool ok = open_server();
    if (ok) {
        ok = server_start(&weir, NULL, NULL, &error);
        while (ok && acknowledged < LAST_VERSION) {
            ok = deploy_version(acknowledged + 1);
            acknowledged += ok;
            ok = ok && pass_message();
        }
        server_close(&weir, &(weir_error){0});
    }
    assert_ok(ok || disk.has_struck);
    return acknowledged;
}

/* A queue that is not there has none. */
static int64_t depth_of(const char *queue) {
    weir_buffer found = {0};
    int64_t depth = weir_session_inquire(weir.session, queue, &found, &error)
                        ? ((const weir_queue_status *)found.data)->depth
                        : 0;
    weir_buffer_free(&found);
    return depth;
}

static int64_t work_of(int version) {
    char queue[WEIR_QUEUE_NAME_LENGTH + 1];
    snprintf(queue, sizeof queue, "OUT.%d", version);
    return depth_of(queue);
}

static int read_whole_version(bool previous) {
    bundle stored = {0};
    assert_ok(notes_read_bundle(&weir, previous, &stored, &error));
    int version = (int)stored.version;
    bundle expected = project_at(version);
    ck_assert(bundle_has_same_files(&stored, &expected));
    bundle_free(&stored);
    bundle_free(&expected);
    return version;
}

static void check_recovery(int operation, int acknowledged) {
    assert_ok(open_server());
    int version = read_whole_version(false);
    ck_assert_msg(version >= acknowledged, "cut at %d: deploy %d is lost", operation, acknowledged);
    ck_assert_int_eq(read_whole_version(true), version > 0 ? version - 1 : 0);
    ck_assert_msg(work_of(version + 1) == 0, "cut at %d: work of a lost deploy", operation);
    ck_assert_msg(depth_of(STATE_QUEUE) == work_of(version) * kinds[version % 2].records,
                  "cut at %d: the state is not that of version %d", operation, version);

    assert_ok(server_start(&weir, NULL, NULL, &error) && await_rest());
    int64_t before = work_of(version);
    if (version > 0) {
        assert_ok(pass_message());
        ck_assert_int_eq(work_of(version), before + 1);
    }
    assert_ok(server_close(&weir, &error));
}

START_TEST(a_deploy_is_whole_or_absent) {
    bool was_cut = true;
    for (int operation = 0; was_cut; operation++) {
        disk_replace((simulated_disk){.random = operation});
        disk_plan(HALT, operation);
        int acknowledged = deploy_until_halted();
        was_cut = disk.has_struck;
        ck_assert(was_cut || acknowledged == LAST_VERSION);
        disk_lose_power();
        disk_plan(NO_FAULT, 0);
        check_recovery(operation, acknowledged);
    }
}
END_TEST

/* The empty file is where the store asks how much room its disk has. */
static void set_up(void) {
    vfs_install();
    sem_init(&changed, 0, 0);
    ck_assert_ptr_nonnull(mkdtemp(folder));
    assert_ok(data_directory_open(&directory, folder, &error));
    int store = openat(directory.descriptor, STORE_FILE, O_WRONLY | O_CREAT | O_CLOEXEC, 0600);
    ck_assert_int_eq(close(store), 0);
}

static void tear_down(void) {
    data_directory_close(&directory);
    remove_folder(folder);
    disk_replace((simulated_disk){0});
}

void add_tests(TCase *tests) {
    tcase_add_checked_fixture(tests, set_up, tear_down);
    tcase_add_test(tests, a_deploy_is_whole_or_absent);
}
