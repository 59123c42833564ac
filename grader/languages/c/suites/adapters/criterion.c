/* The hooks run in Criterion's runner, and the test in a worker that it starts. Criterion passes a
 * test that exits with 0, so the worker says when the test has returned. */
#include <criterion/criterion.h>
#include <criterion/hooks.h>
#include <criterion/internal/ordered-set.h>
#include <criterion/options.h>
#include <criterion/stats.h>
#include <stdio.h>

#include "adapter.h"

void __real_criterion_internal_test_main(void (*test)(void));

void __wrap_criterion_internal_test_main(void (*test)(void)) {
    grader_begin();
    __real_criterion_internal_test_main(test);
    grader_returned();
}

static void choose(struct criterion_suite *suite, struct criterion_test *test) {
    struct criterion_test_extra_data *data = test->data;
    if (data->disabled || (suite->data && suite->data->disabled)) return;
    char name[1024];
    snprintf(name, sizeof name, "%s/%s", test->category, test->name);
    enum grader_role role = grader_announce(name, data->file_, data->line_, data->description);
    data->disabled = role != GRADER_TARGET;
    if (role == GRADER_TARGET && (data->signal || data->exit_code)) grader_expect_ending();
    /* Its limits are in wall time, which a busy machine would use up. */
    data->timeout = 0;
    if (suite->data) suite->data->timeout = 0;
}

ReportHook(PRE_ALL)(struct criterion_test_set *all) {
    criterion_options.jobs = 1;
    criterion_options.timeout = 0;
    FOREACH_SET(struct criterion_suite_set *set, all->suites) {
        if (!set->tests) continue;
        FOREACH_SET(struct criterion_test *test, set->tests) choose(&set->suite, test);
    }
    if (grader_is_listing) grader_finish("passed");
}

ReportHook(ASSERT)(struct criterion_assert_stats *check) {
    if (!check->passed) grader_failed_check(check->file, check->line, check->message);
}

ReportHook(POST_ALL)(struct criterion_global_stats *all) {
    grader_finish(all->tests_failed || all->tests_crashed ? "failed"
                  : all->tests_passed                     ? "passed"
                                                          : "skipped");
}
