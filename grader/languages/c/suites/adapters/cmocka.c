/* cmocka is given each group with the wanted tests alone. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>

#include <cmocka.h>

#include "adapter.h"

int __real__cmocka_run_group_tests(const char *, const struct CMUnitTest *, size_t,
                                   CMFixtureFunction, CMFixtureFunction);
void __real__skip(const char *, int);

static CMUnitTestFunction target;
static int has_begun, has_returned, is_skipped;

static void run_target(void **state) {
    has_begun = 1;
    grader_begin();
    target(state);
    has_returned = 1;
}

void __wrap__skip(const char *file, int line) {
    is_skipped = has_begun;
    __real__skip(file, line);
}

int __wrap__cmocka_run_group_tests(const char *group, const struct CMUnitTest *tests, size_t count,
                                   CMFixtureFunction setup, CMFixtureFunction teardown) {
    struct CMUnitTest *wanted = calloc(count + 1, sizeof *wanted);
    size_t taken = 0;
    for (size_t at = 0; at < count && !target; at++) {
        if (!tests[at].name || !tests[at].test_func) continue;
        enum grader_role role = grader_announce(tests[at].name, "", 0, "");
        if (role != GRADER_OTHER) wanted[taken++] = tests[at];
        if (role != GRADER_TARGET) continue;
        target = tests[at].test_func;
        wanted[taken - 1].test_func = run_target;
    }
    int failures = taken ? __real__cmocka_run_group_tests(group, wanted, taken, setup, teardown) : 0;
    if (!target) return 0;
    grader_returned();
    /* The count of failures is the target's own only if it ran alone. */
    int passed = has_returned && (taken > 1 || failures == 0);
    grader_finish(is_skipped ? "skipped" : passed ? "passed" : "failed");
    return 0;
}
