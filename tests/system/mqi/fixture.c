#include "fixture.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum {
    PATIENCE_SECONDS = 40
};

MQHCONN hconn;
MQHOBJ queue;
_Thread_local MQLONG last_completion;
_Thread_local MQLONG last_reason;
_Thread_local get_call got;

static pid_t server;
static pthread_t other_thread;
static void (*other_function)(void);

bool is_padded(const MQCHAR *field, size_t size, const char *text) {
    char expected[256];
    snprintf(expected, sizeof expected, "%-*s", (int)size, text);
    return memcmp(field, expected, size) == 0;
}

void fill(void *field, size_t size, const char *text) {
    memset(field, 0, size);
    memcpy(field, text, strnlen(text, size));
}

void pause_for(int milliseconds) {
    poll(NULL, 0, milliseconds);
}

long now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return time.tv_sec * 1000 + time.tv_nsec / 1000000;
}

static void *run_later(void *unused) {
    pause_for(100);
    other_function();
    return unused;
}

void later(void (*function)(void)) {
    other_function = function;
    ck_assert_int_eq(pthread_create(&other_thread, NULL, run_later, NULL), 0);
}

void finish_later(void) {
    ck_assert_int_eq(pthread_join(other_thread, NULL), 0);
}

static void write_file(const char *path, const char *text) {
    FILE *file = fopen(path, "w");
    ck_assert_ptr_nonnull(file);
    fputs(text, file);
    fclose(file);
}

/* Its output goes to the file `log`. */
static pid_t spawn_weir(char *command, char *argument, const char *input) {
    posix_spawn_file_actions_t files;
    posix_spawn_file_actions_init(&files);
    posix_spawn_file_actions_addopen(&files, 0, input, O_RDONLY, 0);
    posix_spawn_file_actions_addopen(&files, 1, "log", O_WRONLY | O_CREAT | O_APPEND, 0600);
    posix_spawn_file_actions_adddup2(&files, 1, 2);
    pid_t process = 0;
    char *arguments[] = {"weir", command, argument, NULL};
    ck_assert_int_eq(posix_spawnp(&process, "weir", &files, NULL, arguments, environ), 0);
    posix_spawn_file_actions_destroy(&files);
    return process;
}

static void expect_exit(pid_t process, int expected) {
    int status = 0;
    ck_assert_int_eq(waitpid(process, &status, 0), process);
    char log[3000] = "";
    int file = open("log", O_RDONLY);
    ck_assert_int_ge(read(file, log, sizeof log - 1), 0);
    close(file);
    ck_assert_msg(status == expected, "weir ended with status %#x:\n%s", status, log);
}

void mqsc(const char *commands) {
    write_file("commands", commands);
    expect_exit(spawn_weir("mqsc", NULL, "commands"), 0);
}

void start_server(void) {
    server = spawn_weir("run", ".", "/dev/null");
    MQCNO cno = {MQCNO_DEFAULT};
    cno.Options = MQCNO_HANDLE_SHARE_BLOCK;
    MQHCONN probe = 0;
    do {
        pause_for(2);
        MQCONNX("", &cno, &probe, RESULT);
    } while (last_reason == MQRC_Q_MGR_NOT_AVAILABLE && waitpid(server, NULL, WNOHANG) == 0);
    succeeds(MQDISC(&probe, RESULT));
}

void end_server(int signal_number) {
    pid_t process = server;
    server = 0;
    kill(process, signal_number);
    expect_exit(process, signal_number == SIGKILL ? SIGKILL : 0);
}

MQHCONN connect_shared(MQLONG sharing) {
    MQCNO cno = {MQCNO_DEFAULT};
    cno.Options = sharing;
    MQHCONN connection = 0;
    succeeds(MQCONNX("QM1", &cno, &connection, RESULT));
    return connection;
}

MQOD named(const char *name) {
    MQOD od = {MQOD_DEFAULT};
    set_field(od.ObjectName, name);
    return od;
}

MQHOBJ open_on(MQHCONN connection, const char *name, MQLONG options) {
    MQOD od = named(name);
    MQHOBJ opened = 0;
    MQOPEN(connection, &od, options, &opened, RESULT);
    return opened;
}

MQHOBJ open_queue(const char *name, MQLONG options) {
    MQHOBJ opened = 0;
    succeeds(opened = open_on(hconn, name, options));
    return opened;
}

MQLONG depth(void) {
    MQLONG selector = MQIA_CURRENT_Q_DEPTH;
    MQLONG count = -1;
    succeeds(MQINQ(hconn, queue, 1, &selector, 1, &count, 0, NULL, RESULT));
    return count;
}

MQMD text_descriptor(void) {
    MQMD md = {MQMD2_DEFAULT};
    set_field(md.Format, MQFMT_STRING);
    return md;
}

void put_on(MQHCONN connection, MQHOBJ target, MQMD *md, MQLONG options, const char *text) {
    MQMD plain = text_descriptor();
    MQPMO pmo = {MQPMO_DEFAULT};
    pmo.Options = options;
    MQPUT(connection, target, md ? md : &plain, &pmo, (MQLONG)strlen(text), (void *)text, RESULT);
}

void put_with(MQMD *md, MQLONG options, const char *text) {
    put_on(hconn, queue, md, options, text);
}

void put(const char *words) {
    char copy[256];
    snprintf(copy, sizeof copy, "%s", words);
    for (char *rest = copy; rest;) {
        succeeds(put_with(NULL, MQPMO_NONE, strsep(&rest, " ")));
    }
}

void prepare_get(MQLONG options) {
    got =
        (get_call){.md = {MQMD2_DEFAULT}, .gmo = {MQGMO_DEFAULT}, .capacity = sizeof got.text - 1};
    got.gmo.Version = MQGMO_CURRENT_VERSION;
    got.gmo.Options = options;
    got.gmo.WaitInterval = MQWI_UNLIMITED;
}

void get_again_on(MQHCONN connection, MQHOBJ source) {
    memset(got.text, 0, sizeof got.text);
    MQGET(connection, source, &got.md, &got.gmo, got.capacity, got.text, &got.length, RESULT);
}

void get_again(void) {
    get_again_on(hconn, queue);
}

void get_on(MQHCONN connection, MQHOBJ source, MQLONG options) {
    prepare_get(options);
    get_again_on(connection, source);
}

void get(MQLONG options) {
    get_on(hconn, queue, options);
}

const char *drain(MQLONG options) {
    static char joined[1024];
    int length = 0;
    joined[0] = '\0';
    for (get(options); last_completion == MQCC_OK; get(options)) {
        length += snprintf(joined + length, sizeof joined - (size_t)length, "%s%s",
                           length > 0 ? " " : "", got.text);
        ck_assert_int_lt(length, sizeof joined);
    }
    ck_assert_int_eq(last_reason, MQRC_NO_MSG_AVAILABLE);
    return joined;
}

static void set_up(void) {
    char folder[] = "test-XXXXXX";
    ck_assert(mkdtemp(folder) && chdir(folder) == 0);
    unsetenv("WEIR_DATA");
    write_file("weir.xml", "<weir><queueManager name='QM1'/><queue name='Q'/></weir>");
    write_file("idle.flow.xml", "<flow name='idle'><MQInput name='in' queue='IDLE'/>"
                                "<Discard name='end'/><wire from='in' to='end'/></flow>");
    start_server();
    hconn = connect_shared(MQCNO_HANDLE_SHARE_BLOCK);
    queue = open_queue("Q", EVERYTHING);
}

static void tear_down(void) {
    MQDISC(&hconn, RESULT);
    if (server) {
        end_server(SIGTERM);
    }
}

int main(void) {
    TCase *tests = tcase_create("all");
    tcase_set_timeout(tests, PATIENCE_SECONDS);
    tcase_add_checked_fixture(tests, set_up, tear_down);
    add_tests(tests);
    Suite *suite = suite_create(program_invocation_short_name);
    suite_add_tcase(suite, tests);
    SRunner *runner = srunner_create(suite);
    srunner_run_all(runner, CK_ENV);
    bool passed = srunner_ntests_run(runner) > 0 && srunner_ntests_failed(runner) == 0;
    srunner_free(runner);
    return passed ? EXIT_SUCCESS : EXIT_FAILURE;
}
