#include "sandbox/managers.h"

#include <pthread.h>
#include <stdlib.h>
#include <utlist.h>

typedef struct manager {
    weir_queue_manager *queues; /* NULL after a restart that failed */
    weir_session *session;
    struct manager *next;
    char name[]; /* of its connection; empty for Weir's own */
} manager;

/* ---- A connection's sessions. Someone else defines its queues, so here all of them exist. ---- */

typedef struct lenient_methods {
    weir_session_methods methods;
    const weir_session_methods *embedded;
} lenient_methods;

static lenient_methods lenient;
static pthread_mutex_t lenient_lock = PTHREAD_MUTEX_INITIALIZER;

static weir_queue *define_and_open(weir_session *session, const weir_open_options *options,
                                   weir_error *error) {
    weir_queue_definition definition = weir_session_stand_in(session, options->name);
    weir_span_copy(weir_span_of(options->name), definition.name, sizeof definition.name);
    return weir_queue_name_check(weir_span_of(options->name), error) &&
                   weir_session_define(session, &definition, false, error)
               ? lenient.embedded->open(session, options, error)
               : NULL;
}

static void make_lenient(weir_session *session) {
    pthread_mutex_lock(&lenient_lock);
    if (!lenient.embedded) {
        lenient = (lenient_methods){*session->methods, session->methods};
        lenient.methods.open = define_and_open;
    }
    pthread_mutex_unlock(&lenient_lock);
    session->methods = &lenient.methods;
}

/* ---- The list ---- */

static manager *find(managers *self, const char *connection, weir_error *error) {
    const char *name = connection ? connection : "";
    for (manager *each = self->all; each; each = each->next) {
        if (strcmp(each->name, name) == 0) {
            return each;
        }
    }
    manager *added = weir_allocated(calloc(1, sizeof *added + strlen(name) + 1), error);
    if (!added || !(added->queues = weir_embedded_open(&self->options, error))) {
        free(added);
        return NULL;
    }
    memcpy(added->name, name, strlen(name) + 1);
    LL_APPEND(self->all, added);
    return added;
}

weir_queue_manager *managers_find(managers *self, const char *connection, weir_error *error) {
    manager *found = find(self, connection, error);
    if (found && !found->queues) {
        weir_error_set(error, WEIR_ERROR_SYSTEM, "the queue manager did not recover");
    }
    return found ? found->queues : NULL;
}

weir_session *managers_connect(managers *self, const char *connection, weir_waiter *waiter,
                               weir_error *error) {
    weir_queue_manager *queues = managers_find(self, connection, error);
    weir_session *session = queues ? queues->connect(queues, waiter, error) : NULL;
    if (session && connection) {
        make_lenient(session);
    }
    return session;
}

static bool refuse_to_wait(weir_waiter *waiter, int64_t deadline, weir_error *error) {
    (void)waiter;
    (void)deadline;
    return weir_fail(error, WEIR_ERROR_INVALID, "the host of a sandbox cannot wait");
}

weir_session *managers_session(managers *self, const char *connection, weir_error *error) {
    static weir_waiter waiter = {.wait = refuse_to_wait, .wake = weir_ignore_wake};
    manager *found = find(self, connection, error);
    if (found && !found->session) {
        found->session = managers_connect(self, connection, &waiter, error);
    }
    return found ? found->session : NULL;
}

int64_t managers_sweep(managers *self) {
    int64_t earliest = WEIR_FOREVER;
    for (const manager *each = self->all; each; each = each->next) {
        int64_t next = weir_embedded_sweep(each->queues);
        earliest = next < earliest ? next : earliest;
    }
    return earliest;
}

void managers_crash(managers *self) {
    for (const manager *each = self->all; each; each = each->next) {
        if (each->queues) {
            weir_embedded_crash(each->queues);
        }
    }
}

bool managers_restart(managers *self, weir_error *error) {
    for (manager *each = self->all; each; each = each->next) {
        weir_session_disconnect(each->session);
        each->session = NULL;
        if (!(each->queues = weir_embedded_restart(each->queues, error))) {
            return false;
        }
    }
    return true;
}

void managers_close(managers *self) {
    weir_error ignored;
    for (manager *first; (first = self->all); free(first)) {
        self->all = first->next;
        weir_session_disconnect(first->session);
        if (first->queues) {
            weir_embedded_close(first->queues, &ignored);
        }
    }
}
