/* An embedded queue manager on a scratch store and the fake clock, with two sessions. */
#ifndef WEIR_TEST_QUEUE_FIXTURE_H
#define WEIR_TEST_QUEUE_FIXTURE_H

#include "support/fake_clock.h"
#include "support/test.h"

#include <weir/host/embedded.h>

enum {
    ALL_ACCESS = WEIR_MQOO_INPUT_SHARED | WEIR_MQOO_BROWSE | WEIR_MQOO_OUTPUT,
    IN_UNIT = WEIR_MQGMO_SYNCPOINT, /* the same bit for a put */
    AT_ONCE = 0,
};

/* A session with the queues A and B open. Its waits call `on_wait`, or else let the time pass. */
typedef struct test_client {
    weir_waiter waiter;
    weir_session *session;
    weir_queue *a;
    weir_queue *b;
    int wakes;
    void (*on_wait)(void);
} test_client;

extern test_client first;
extern test_client second;
extern weir_descriptor last; /* of the latest message put or got */
extern char logged[WEIR_ERROR_LINE_SIZE];

void use_queue_fixture(TCase *tests);
const char *store_path(void);

void stop_cleanly(void);
void start_again(void);
void restart(void);

/* Starts again from the files as they are now, with no clean stop. */
void crash(void);

/* The number that a query on the store gives, or 0 for a statement with no result. */
int64_t query_store(const char *sql);

void redefine(const char *name, void (*change)(weir_queue_definition *));
int64_t depth_of(const char *name);

/* `settings` are Field=value, with spaces between them. */
bool try_put(weir_queue *queue, int32_t options, const char *body, const char *settings);
void put(weir_queue *queue, int32_t options, const char *body, const char *settings);

/* The body, or "(none)". It lasts until the next call. */
const char *get_with(weir_queue *queue, const weir_get_options *options);
const char *get(weir_queue *queue, int32_t options);

/* Every body, with spaces between them. */
const char *browse_all(weir_queue *queue);

void commit(const test_client *client);
void back_out(const test_client *client);
weir_id id_of(const char *text);

#endif
