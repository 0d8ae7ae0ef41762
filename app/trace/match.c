#include "trace/match.h"

#include <pthread.h>
#include <stdlib.h>
#include <weir/host/lua.h>

enum {
    TIME_LIMIT = 100,
    MEMORY_LIMIT = 16 * 1024 * 1024,
};

struct trace_match {
    weir_language *language;
    const weir_expression *test;
    pthread_mutex_t lock;
    weir_buffer idle; /* of weir_interpreter pointers */
};

typedef struct last_problem {
    weir_reporter reporter;
    weir_error *error;
} last_problem;

static void keep_problem(weir_reporter *reporter, const weir_error *problem) {
    weir_error_set(((last_problem *)reporter)->error, WEIR_ERROR_INVALID, "match: %s",
                   problem->text);
}

static const char *find_no_variable(const weir_variables *variables, const char *name) {
    (void)variables;
    (void)name;
    return NULL;
}

trace_match *match_compile(const char *text, weir_error *error) {
    static const weir_variables none = {find_no_variable};
    trace_match *self = weir_allocated(malloc(sizeof *self), error);
    if (!self) {
        return NULL;
    }
    *self = (trace_match){.lock = PTHREAD_MUTEX_INITIALIZER};
    weir_lua_options options = {
        .directory = "/dev/null", .variables = &none, .clock = weir_system_clock()};
    weir_source source = {WEIR_SOURCE_TEST, weir_span_of(text), "match", 1};
    last_problem problem = {{keep_problem}, error};
    if (!(self->language = weir_lua_new(&options, error)) ||
        !(self->test = self->language->compile(self->language, &source, &problem.reporter))) {
        match_free(self);
        return NULL;
    }
    return self;
}

static weir_interpreter *take_idle(trace_match *self) {
    weir_interpreter *interpreter = NULL;
    pthread_mutex_lock(&self->lock);
    if (self->idle.length > 0) {
        self->idle.length -= sizeof(weir_interpreter *);
        memcpy(&interpreter, self->idle.data + self->idle.length, sizeof(weir_interpreter *));
    }
    pthread_mutex_unlock(&self->lock);
    return interpreter;
}

static void give_back(trace_match *self, weir_interpreter *interpreter) {
    pthread_mutex_lock(&self->lock);
    weir_buffer_append(&self->idle, &interpreter, sizeof(weir_interpreter *));
    bool is_kept = !self->idle.failed;
    pthread_mutex_unlock(&self->lock);
    if (!is_kept) {
        interpreter->free(interpreter);
    }
}

/* The test reads a message of its own, so nothing that it does can reach the flow's. */
static bool run_on_copy(const trace_match *self, weir_interpreter *interpreter,
                        const weir_arrival *arrival, weir_value *result, weir_error *error) {
    weir_scope scope = {.time_limit = TIME_LIMIT, .memory_limit = MEMORY_LIMIT};
    weir_message *copy = weir_message_new(arrival->workspace, error);
    bool ok =
        copy &&
        weir_field_copy(weir_message_root(copy), weir_message_root(arrival->message), error) &&
        weir_field_copy(weir_message_local(copy), weir_message_local(arrival->message), error) &&
        (scope.message = weir_message_fork_with(copy, arrival->namespaces, error)) &&
        interpreter->run(interpreter, self->test, &scope, result, error);
    weir_message_free(scope.message);
    weir_message_free(copy);
    return ok;
}

bool match_test(trace_match *self, const weir_arrival *arrival, bool *matches, weir_error *error) {
    weir_interpreter *interpreter = take_idle(self);
    if (!interpreter && !(interpreter = self->language->new_interpreter(self->language, error))) {
        return false;
    }
    weir_value result;
    bool ok = run_on_copy(self, interpreter, arrival, &result, error);
    *matches = ok && result.boolean;
    give_back(self, interpreter);
    return ok;
}

void match_free(trace_match *self) {
    if (!self) {
        return;
    }
    for (weir_interpreter *each; (each = take_idle(self));) {
        each->free(each);
    }
    if (self->language) {
        self->language->free(self->language);
    }
    weir_buffer_free(&self->idle);
    free(self);
}
