/* What a framework's adapter tells the harness. `channel.py` is the other end.
 *
 * A test program is started once to list its tests, and then once for each of them. An adapter
 * announces every test that the framework knows, lets only the wanted ones run, and passes on the
 * framework's own verdict. Nothing that the program prints counts, and nor does its exit status.
 */
#ifndef GRADER_ADAPTER_H
#define GRADER_ADAPTER_H
#ifdef __cplusplus
extern "C" {
#endif

enum grader_role { GRADER_OTHER, GRADER_EARLIER, GRADER_TARGET };

extern int grader_is_listing;

/* The wanted test's name, or "" in a process that a framework has started by itself. */
const char *grader_target(void);
/* Each test is announced once, and in the same order in every run. */
enum grader_role grader_announce(const char *name, const char *file, long line, const char *tags);
/* These two stand around the target, in the process that runs it. */
void grader_begin(void);
void grader_returned(void);
void grader_failed_check(const char *file, long line, const char *message);
/* The target is meant to end its process, by a signal or with a status other than 0. */
void grader_expect_ending(void);
/* Ends the process. The verdict is "passed", "failed" or "skipped". */
void grader_finish(const char *verdict);
/* Stands in for each function that the tests call and the submission lacks. */
void grader_missing(const char *symbol);
/* Says that the check about to fail does so for the latest C++ exception. In throws.c. */
void grader_unexpected_exception(void);
void grader_report_stack(const char *kind, long number, void *const *stack, int depth,
                         const char *name);

#ifdef __cplusplus
}
#endif
#endif
