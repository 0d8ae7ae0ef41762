/* Random sequences of operations, on which the queue manager must agree with a simple model.
 * WEIR_MODEL_SEEDS sets how many sequences there are. */
#include "both.h"
#include "queue/fixture.h"
#include "random_input.h"

#include <stdio.h>
#include <stdlib.h>

enum {
    USUAL_SEEDS = 24,
    STEPS = 1500,
    CROWDED = 500, /* messages, past which there are no more puts */
    BURST = 200,   /* more than a search's frontier will revisit */
};

/* A handle mostly repeats its last get, which is what lets searches build on one another. */
static weir_get_options habits[HANDLES];

/* The items of groups that have been begun, which arrive a few at a time. */
static model_message waiting[4 * MOST_ITEMS];
static size_t waiting_count;

static int32_t random_syncpoint(void) {
    return one_in(2) ? IN_UNIT : AT_ONCE;
}

static void put_single(int handle) {
    both_put(handle, random_syncpoint(), random_message());
}

static void put_in_logical_order(int handle) {
    const model_sequence *putting = &model.handles[handle].putting;
    for (int left = 1 + random_below(4); left > 0; left--) {
        model_message message = random_message();
        int32_t syncpoint = random_syncpoint();
        message.descriptor.msg_flags = random_flags(putting);
        if (is_open(putting) && !one_in(10)) {
            message.descriptor.persistence = putting->persistence;
            syncpoint = putting->syncpoint ? IN_UNIT : AT_ONCE;
        }
        /* Another put's GroupId would get segments of two shapes. */
        if (putting->logical || !is_open(putting)) {
            both_put(handle, IN_ORDER | syncpoint, message);
        }
    }
}

static void put_items_of_groups(int handle) {
    if (waiting_count < MOST_ITEMS && (waiting_count == 0 || one_in(2))) {
        waiting_count += random_group(waiting + waiting_count);
    }
    int32_t syncpoint = random_syncpoint();
    for (int left = 1 + random_below(8); left > 0 && waiting_count > 0; left--) {
        size_t chosen = one_in(4) ? random_below((int)waiting_count) : 0;
        both_put(handle, syncpoint, waiting[chosen]);
        waiting_count--;
        memmove(&waiting[chosen], &waiting[chosen + 1], (waiting_count - chosen) * sizeof *waiting);
    }
}

static void put_burst(int handle) {
    for (int left = BURST; left > 0; left--) {
        both_put(handle, IN_UNIT, random_message());
    }
}

static void get_as_usual(int handle) {
    both_get(handle, &habits[handle], one_in(4) ? MOST_AT_ONCE : 1);
}

static void get_for_once(int handle) {
    weir_get_options options = random_get_options();
    both_get(handle, &options, 1);
    both_forget_watch(handle);
}

static void change_habit(int handle) {
    habits[handle] = random_get_options();
    both_forget_watch(handle);
}

static void get_many(int handle) {
    for (int left = BURST; left > 0 && both_get(handle, &habits[handle], 1) > 0; left--) {
    }
}

static size_t random_savepoint(int session) {
    return one_in(4) ? (size_t)random_below((int)model.units[session].size + 1) : WEIR_WHOLE_UNIT;
}

/* One get of several segments is never divided by a savepoint that a caller could have taken. */
static void end_unit(int handle) {
    int session = handle % SESSIONS;
    size_t since = random_savepoint(session);
    while (since > 0 && since < model.units[session].size &&
           model.units[session].operations[since].is_later_segment) {
        since--;
    }
    if (one_in(2)) {
        both_commit(session, since);
    } else {
        both_rollback(session, since, !one_in(3));
    }
}

static void reopen(int handle) {
    int queue = one_in(8);
    int colour = one_in(3) ? 1 + random_below(3) : 0;
    bool resumes_groups = one_in(2);
    both_reopen(handle, queue, colour, resumes_groups, one_in(20));
}

static void let_time_pass(int handle) {
    (void)handle;
    both_sync(); /* which lets the cache drop what it holds */
    both_advance(random_below(1500));
}

static void alter(int handle) {
    model_queue attributes = {.max_depth = one_in(6) ? random_below(60) : MOST_MESSAGES};
    attributes.inhibit_put = one_in(12);
    attributes.inhibit_get = one_in(12);
    both_alter(model.handles[handle].queue, attributes);
}

static void stop_and_start(int handle) {
    both_restart(handle % 2 == 0);
}

static const struct step {
    void (*take)(int handle);
    int weight;
    bool puts;
} steps[] = {
    {put_single, 60, true},     {put_in_logical_order, 40, true}, {put_items_of_groups, 90, true},
    {put_burst, 3, true},       {get_as_usual, 440, false},       {get_for_once, 130, false},
    {get_many, 25, false},      {change_habit, 60, false},        {end_unit, 95, false},
    {reopen, 25, false},        {let_time_pass, 15, false},       {alter, 15, false},
    {stop_and_start, 2, false},
};

static const struct step *random_step(void) {
    int total = 0;
    for (size_t i = 0; i < WEIR_COUNT(steps); i++) {
        total += steps[i].weight;
    }
    const struct step *step = steps;
    for (int left = random_below(total); left >= step->weight; step++) {
        left -= step->weight;
    }
    return step;
}

static void drain(void) {
    both_restart(true);
    for (int queue = 0; queue < QUEUES; queue++) {
        both_alter(queue, (model_queue){0});
        both_reopen(0, queue, 0, false, false);
        while (both_get(0, &(weir_get_options){0}, MOST_AT_ONCE) > 0) {
        }
    }
    both_restart(true);
    ck_assert_int_eq(query_store("SELECT count(*) FROM messages"), 0);
    ck_assert_int_eq(query_store("SELECT count(*) FROM bodies"), 0);
    ck_assert_int_eq(query_store("SELECT count(*) FROM progress"), model.progress_count);
}

START_TEST(the_queue_manager_agrees_with_the_model) {
    random_seed(_i);
    both_start();
    waiting_count = 0;
    for (int handle = 0; handle < HANDLES; handle++) {
        reopen(handle);
        change_habit(handle);
    }
    for (int number = 0; number < STEPS; number++) {
        snprintf(situation, sizeof situation, "seed %d, step %d", _i, number);
        const struct step *step = random_step();
        if (!step->puts || model.message_count < CROWDED) {
            step->take(random_below(HANDLES));
            both_compare_depths();
        }
    }
    drain();
    both_stop();
}
END_TEST

void add_tests(TCase *tests) {
    const char *seeds = getenv("WEIR_MODEL_SEEDS");
    use_queue_fixture(tests);
    tcase_add_loop_test(tests, the_queue_manager_agrees_with_the_model, 0,
                        seeds ? (int)strtol(seeds, NULL, 10) : USUAL_SEEDS);
}
