/* Each test gets a server of its own, `weir run` in a new folder, with the queue manager QM1. It
 * starts connected, with the empty queue Q open for everything. */
#ifndef WEIR_TEST_MQI_FIXTURE_H
#define WEIR_TEST_MQI_FIXTURE_H

#include <check.h>
#include <cmqc.h>
#include <stdbool.h>
#include <string.h>

#define COUNT(array) ((int)(sizeof(array) / sizeof((array)[0])))
#define EVERYTHING (MQOO_INPUT_SHARED | MQOO_BROWSE | MQOO_OUTPUT | MQOO_INQUIRE | MQOO_SET)

/* Each program defines this. */
void add_tests(TCase *tests);

extern MQHCONN hconn;
extern MQHOBJ queue;

/* Pass RESULT as a verb's last two arguments, and the call to one of these. */
extern _Thread_local MQLONG last_completion;
extern _Thread_local MQLONG last_reason;
#define RESULT &last_completion, &last_reason

#define ends(call, expected_completion, expected_reason)                                \
    do {                                                                                \
        call;                                                                           \
        ck_assert_msg(last_completion == (expected_completion) &&                       \
                          last_reason == (expected_reason),                             \
                      "%s ended with %d and reason %d, not %s", #call, last_completion, \
                      last_reason, #expected_reason);                                   \
    } while (0)
#define succeeds(call) ends(call, MQCC_OK, MQRC_NONE)
#define warns(call, expected) ends(call, MQCC_WARNING, expected)
#define fails(call, expected) ends(call, MQCC_FAILED, expected)

/* A fixed field holds this text, padded with blanks. */
bool is_padded(const MQCHAR *field, size_t size, const char *text);
#define assert_field(field, text)                                                \
    ck_assert_msg(is_padded(field, sizeof(field), text), "%s is '%.*s'", #field, \
                  (int)sizeof(field), field)

/* Text, padded with zero bytes. */
void fill(void *field, size_t size, const char *text);
#define set_field(field, text) fill(field, sizeof(field), text)

void mqsc(const char *commands);
void start_server(void);
void end_server(int signal_number);
void pause_for(int milliseconds);
long now(void); /* milliseconds */

/* Runs the function on another thread after a pause. finish_later() waits for it. */
void later(void (*function)(void));
void finish_later(void);

MQHCONN connect_shared(MQLONG sharing);
MQHOBJ open_on(MQHCONN connection, const char *name, MQLONG options);
MQHOBJ open_queue(const char *name, MQLONG options);
MQOD named(const char *name);
MQLONG depth(void);

/* Version 2, for text. */
MQMD text_descriptor(void);

/* These leave their result for the assertions above. `md` may be NULL. */
void put_on(MQHCONN connection, MQHOBJ target, MQMD *md, MQLONG options, const char *text);
void put_with(MQMD *md, MQLONG options, const char *text);

/* Puts a message for each word. */
void put(const char *words);

/* The latest get's arguments and results. `text` is terminated. */
typedef struct get_call {
    MQMD md;
    MQGMO gmo;
    MQLONG capacity;
    MQLONG length;
    char text[4096];
} get_call;
extern _Thread_local get_call got;

/* Resets `got` to the latest versions and these options, for get_again() to use. */
void prepare_get(MQLONG options);
void get_again_on(MQHCONN connection, MQHOBJ source);
void get_again(void);
void get_on(MQHCONN connection, MQHOBJ source, MQLONG options);
void get(MQLONG options);

#define gives(call, expected)                 \
    do {                                      \
        succeeds(call);                       \
        ck_assert_str_eq(got.text, expected); \
    } while (0)
#define finds_nothing(call) fails(call, MQRC_NO_MSG_AVAILABLE)

/* The messages that gets with these options give until 2033, joined by spaces. */
const char *drain(MQLONG options);
#define drains(options, expected) ck_assert_str_eq(drain(options), expected)

#endif
