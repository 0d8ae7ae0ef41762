#include "support/test.h"

#include <errno.h>
#include <stdlib.h>

enum {
    TIMEOUT_SECONDS = 60
};

weir_error error;

void assert_span_at(const char *file, int line, weir_span actual, const char *expected) {
    ck_assert_msg(weir_span_is(actual, expected), "%s:%d: got '%.*s', expected '%s'", file, line,
                  WEIR_SPAN_ARGS(actual), expected);
}

int main(void) {
    TCase *tests = tcase_create("all");
    tcase_set_timeout(tests, TIMEOUT_SECONDS);
    add_tests(tests);

    Suite *suite = suite_create(program_invocation_short_name);
    suite_add_tcase(suite, tests);
    SRunner *runner = srunner_create(suite);
    srunner_run_all(runner, CK_ENV);
    bool passed = srunner_ntests_run(runner) > 0 && srunner_ntests_failed(runner) == 0;
    srunner_free(runner);
    return passed ? EXIT_SUCCESS : EXIT_FAILURE;
}
