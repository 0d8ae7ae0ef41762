/* An embedded queue manager on a scratch store and the fake clock, with two sessions. */
#ifndef WEIR_TEST_QUEUE_FIXTURE_H
#define WEIR_TEST_QUEUE_FIXTURE_H

#include "support/fake_clock.h"
#include "support/test.h"

#include <weir/host/embedded.h>

enum {
    ALL_ACCESS = WEIR_MQOO_INPUT_SHARED | WEIR_MQOO_BROWSE | WEIR_MQOO_OUTPUT,
    IN_UNIT = WEIR_MQGMO_SYNCPOINT,      /* the same bit for a put */
    IN_ORDER = WEIR_MQGMO_LOGICAL_ORDER, /* likewise */
    AT_ONCE = 0,
};

/* Settings for a put. */
#define MEMBER(group, number) "MsgFlags=8 GroupId=" #group " MsgSeqNumber=" #number
#define LAST_MEMBER(group, number) "MsgFlags=16 GroupId=" #group " MsgSeqNumber=" #number
#define SEGMENT(group, offset) "MsgFlags=2 GroupId=" #group " Offset=" #offset
#define LAST_SEGMENT(group, offset) "MsgFlags=4 GroupId=" #group " Offset=" #offset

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

/* For a further session, which must be gone before the queue manager stops. */
void connect_client(test_client *client);
void disconnect_client(const test_client *client);

void quiesce(void);
void stop_cleanly(void);
void start_again(void);
void restart(void);

/* Starts again from the files as they are now, with no clean stop. */
void crash(void);

/* `clean_up` ends the test's own handles and sessions, too late to affect the store. */
void crash_with(void (*clean_up)(void));

/* The number that a query on the store gives, or 0 for a statement with no result. */
int64_t query_store(const char *sql);

weir_queue_definition queue_named(const char *name);
void define(const weir_queue_definition *definition);
void redefine(const char *name, void (*change)(weir_queue_definition *));
weir_queue_status status_of(const char *name);
int64_t depth_of(const char *name);

/* A model makes a queue whose name starts with MADE. */
weir_queue *try_open(const test_client *client, const char *name, int32_t options);
weir_queue *open_with(const test_client *client, const weir_open_options *options);

/* `settings` are Field=value, with spaces between them. */
bool try_put(weir_queue *queue, int32_t options, const char *body, const char *settings);
void put(weir_queue *queue, int32_t options, const char *body, const char *settings);

/* The body, or "(none)". It lasts until the next call. */
const char *get_with(weir_queue *queue, const weir_get_options *options);
const char *get(weir_queue *queue, int32_t options);

/* NULL if the get fails. */
const char *try_get_with(weir_queue *queue, const weir_get_options *options);
const char *try_get(weir_queue *queue, int32_t options);

/* Of the latest message got. */
weir_value last_property(const char *name);
int warning_on(const weir_queue *queue);

/* Every body, with spaces between them. */
const char *browse_all(weir_queue *queue);
const char *get_all(weir_queue *queue, int32_t options);

void commit(const test_client *client);
void back_out(const test_client *client);
weir_id id_of(const char *text);

#endif
