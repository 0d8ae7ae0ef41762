#include "support/queues.h"

#include "queue/definition.h"
#include "support/fake_clock.h"

#include <sys/types.h>

ssize_t __wrap_getrandom(void *bytes, size_t length, unsigned flags);

/* Makes ids the same in each run, so that an input can be repeated. */
ssize_t __wrap_getrandom(void *bytes, size_t length, unsigned flags) {
    (void)flags;
    memset(bytes, 1, length);
    return (ssize_t)length;
}

static bool never_wait(weir_waiter *waiter, int64_t deadline, weir_error *failure) {
    (void)waiter;
    (void)deadline;
    return weir_fail(failure, WEIR_ERROR_STOPPING, "this session does not wait");
}

static void start_session(queues *self) {
    static weir_waiter waiter = {.wait = never_wait, .wake = weir_ignore_wake};
    require(self->manager);
    require(self->session = self->manager->connect(self->manager, &waiter, &error));
}

queues open_queues(void) {
    weir_embedded_options options = {.clock = &fake_clock};
    queues self = {.manager = weir_embedded_open(&options, &error)};
    start_session(&self);
    weir_queue_definition definition = weir_default_queue;
    definition.name[0] = 'Q';
    require(weir_session_define(self.session, &definition, false, &error));
    return self;
}

void close_queues(queues *self) {
    weir_session_disconnect(self->session);
    require(weir_embedded_close(self->manager, &error));
}

static weir_span survey(const queues *self, bool has_depths) {
    weir_buffer found = {0};
    weir_buffer listed = {0};
    require(weir_session_inquire(self->session, NULL, &found, &error));
    const weir_queue_status *each = (const weir_queue_status *)found.data;
    for (size_t i = 0; i < found.length / sizeof *each; i++) {
        require(weir_definition_check(&each[i].definition, &error));
        require(each[i].readers == 0 && each[i].writers == 0);
        require(each[i].held == 0 && each[i].uncommitted == 0 && each[i].depth >= 0);
        weir_write_definition(&listed, &each[i].definition);
        weir_write_number(&listed, has_depths ? each[i].depth : 0);
    }
    weir_buffer_free(&found);
    return keep(&listed);
}

weir_span survey_queues(const queues *self) {
    return survey(self, true);
}

/* Depths are left out, as messages that are not persistent do not outlast a crash. */
void check_restart(queues *self) {
    weir_span before = survey(self, false);
    weir_embedded_crash(self->manager);
    weir_session_disconnect(self->session);
    self->manager = weir_embedded_restart(self->manager, &error);
    start_session(self);
    require_same(survey(self, false), before);
}
