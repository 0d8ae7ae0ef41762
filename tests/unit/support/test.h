/* What every unit test program includes. Each defines add_tests(); main.c runs them. */
#ifndef WEIR_TEST_H
#define WEIR_TEST_H

#include <check.h>
#include <string.h>
#include <weir/error.h>
#include <weir/span.h>

void add_tests(TCase *tests);

/* The error that the assertions below report and inspect: pass &error to the call under test. */
extern weir_error error;

#define assert_ok(call) ck_assert_msg((call), "%s failed: %s", #call, error.text)

#define assert_contains(text, part) \
    ck_assert_msg(strstr((text), (part)) != NULL, "'%s' does not contain '%s'", (text), (part))

#define assert_fails(call, part)                                \
    do {                                                        \
        ck_assert_msg(!(call), "%s should have failed", #call); \
        assert_contains(error.text, part);                      \
    } while (0)

void assert_span_at(const char *file, int line, weir_span actual, const char *expected);
#define assert_span(actual, expected) assert_span_at(__FILE__, __LINE__, (actual), (expected))

#endif
