/* Check is given the wanted test alone. It passes one that exits with 0, so the test is run
 * through a function that sees it return. */
#include <check.h>
#include <stdlib.h>

#include "adapter.h"

void __real__tcase_add_test(TCase *, const TTest *, int, int, int, int);
void __real_srunner_run_all(SRunner *, enum print_output);

static const TTest *target;
static TTest watched;

static void run_target(int round) {
    grader_begin();
    target->fn(round);
    grader_returned();
}

void __wrap__tcase_add_test(TCase *group, const TTest *test, int signal, int status, int first,
                            int end) {
    if (grader_announce(test->name, test->file, test->line, "") != GRADER_TARGET) return;
    if (signal || status) grader_expect_ending();
    watched = *(target = test);
    watched.fn = run_target;
    __real__tcase_add_test(group, &watched, signal, status, first, end);
}

void __wrap_srunner_run_all(SRunner *runner, enum print_output unused) {
    __real_srunner_run_all(runner, CK_SILENT);
    int count = srunner_ntests_run(runner), failures = 0;
    TestResult **results = srunner_results(runner);
    if (target == NULL || count == 0) return;
    for (int at = 0; at < count; at++) {
        if (tr_rtype(results[at]) == CK_PASS) continue;
        failures++;
        if (tr_rtype(results[at]) == CK_FAILURE)
            grader_failed_check(tr_lfile(results[at]), tr_lno(results[at]), tr_msg(results[at]));
    }
    grader_finish(failures ? "failed" : "passed");
}

void __wrap_srunner_run(SRunner *runner, const char *suite, const char *group,
                        enum print_output mode) {
    __wrap_srunner_run_all(runner, mode);
}
