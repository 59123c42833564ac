/* Unity has three kinds of runner: RUN_TEST, the fixture extension, and a generated one. */
#include GRADER_FRAMEWORK_HEADER
#include "adapter.h"

typedef void step(void);
#define OPTIONAL __attribute__((weak))
OPTIONAL void __real_UnityDefaultTestRun(step *, const char *, int);
OPTIONAL void __real_UnityTestRunner(step *, step *, step *, const char *, const char *,
                                     const char *, const char *, unsigned);
OPTIONAL void __real_setUp(void);
OPTIONAL void __real_tearDown(void);
void __real_UnityConcludeTest(void);

static enum grader_role role;
static int is_announced;
static unsigned long failures, ignores;

static int enter(const char *name, const char *file, long line) {
    role = grader_announce(name, file, line, "");
    failures = Unity.TestFailures;
    ignores = Unity.TestIgnores;
    if (role == GRADER_TARGET) grader_begin();
    return role != GRADER_OTHER;
}

static void leave(void) {
    is_announced = 0;
    if (role != GRADER_TARGET) return;
    grader_returned();
    grader_finish(Unity.TestFailures != failures ? "failed"
                  : Unity.TestIgnores != ignores ? "skipped"
                                                 : "passed");
}

void __wrap_UnityDefaultTestRun(step *test, const char *name, int line) {
    is_announced = 1;
    if (enter(name, Unity.TestFile, line)) __real_UnityDefaultTestRun(test, name, line);
    leave();
}

void __wrap_UnityTestRunner(step *setup, step *test, step *teardown, const char *printed,
                            const char *group, const char *name, const char *file, unsigned line) {
    is_announced = 1;
    if (enter(printed, file, line))
        __real_UnityTestRunner(setup, test, teardown, printed, group, name, file, line);
    leave();
}

/* A generated runner shows itself only by its calls of the next three. */
void __wrap_setUp(void) {
    if (!is_announced && !enter(Unity.CurrentTestName, Unity.TestFile, Unity.CurrentTestLineNumber))
        TEST_ABORT();
    if (__real_setUp) __real_setUp();
}

void __wrap_tearDown(void) {
    if (role != GRADER_OTHER && __real_tearDown) __real_tearDown();
}

void __wrap_UnityConcludeTest(void) {
    if (role != GRADER_OTHER) __real_UnityConcludeTest();
    if (!is_announced) leave();
}
