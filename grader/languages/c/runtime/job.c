/* The child's side of a job: make each call in turn. */
#include "runtime.h"

#include <fcntl.h>
#include <pthread.h>
#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>
#if defined(__linux__) && defined(__GLIBC__)
#include <ucontext.h>
#define OWN_STACK
#endif

enum { CALLS_WITH_OUTPUT_KEPT = 1000, STACK_BYTES = 8 << 20, STACK_HEADROOM = 64 << 10 };
#define STACK_ADDRESS ((void *)0x220000000000)

static const struct job *job;
static int is_a_copy;

/* A process that the student's code forks must not reply too: the two would race. */
static void become_a_copy(void) {
    is_a_copy = 1;
    cut_wire();
}

void end_job(enum ending ending) {
    if (is_a_copy) _exit(0);
    if (ending == FINISHED || ending == HANDED_OVER) record_leaks();
    shared->result.ending = ending;
    _exit(0);
}

/* A debug print in a sweep would otherwise cost a system call for each of millions of calls. */
static void discard_output(void) {
    static char buffers[2][1 << 16];
    int nothing = open("/dev/null", O_WRONLY);
    dup2(nothing, STDOUT_FILENO);
    setvbuf(stdout, buffers[0], _IOFBF, sizeof buffers[0]);
    if (under_tool) {
#if defined(__GLIBC__) || defined(__APPLE__)
        stderr = stdout;
#endif
    } else {
        dup2(nothing, STDERR_FILENO);
        setvbuf(stderr, buffers[1], _IOFBF, sizeof buffers[1]);
    }
    if (nothing > STDERR_FILENO) close(nothing);
}

/* The call after the last function's marks, in a tool's report, where a group of calls starts. */
static void mark_segment(void) {
    dprintf(STDERR_FILENO, "\n@@segment %lld\n", grader_int());
}

static void make_calls(void) {
    uint64_t discard_from = under_tool ? 0 : CALLS_WITH_OUTPUT_KEPT;
    setvbuf(stdout, NULL, _IONBF, 0);
    while (calls_remain()) {
        if (shared->result.calls >= discard_from) {
            discard_output();
            discard_from = UINT64_MAX;
        }
        size_t number = (size_t)grader_int();
        if (number > function_count) end_job(INPUTS_MISREAD);
        (number == function_count ? mark_segment : functions[number])();
        grader_fail_allocation(0);
        release_scratch();
        if (job->finds_losses) note_losses();
        end_call();
        /* A small leak in each of millions of calls is a leak, not a lack of memory. */
        if (job->calls_are_independent && live_bytes > heap_limit / 16) end_job(HANDED_OVER);
    }
    end_job(FINISHED);
}

/* The process's own stack is at a random address, and what an out-of-bounds read finds there
 * would differ from run to run. */
static void make_calls_on_a_fixed_stack(void) {
#ifdef OWN_STACK
    static ucontext_t context;
    void *stack = mmap(STACK_ADDRESS, STACK_BYTES + STACK_HEADROOM, PROT_READ | PROT_WRITE,
                       MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (stack == MAP_FAILED || getcontext(&context) < 0) return;
    mprotect(stack, STACK_HEADROOM / 2, PROT_NONE);
    context.uc_stack.ss_sp = stack;
    context.uc_stack.ss_size = STACK_BYTES + STACK_HEADROOM / 2;
    makecontext(&context, make_calls, 0);
    setcontext(&context);
#endif
}

void run_job(const struct job *given, const unsigned char *inputs) {
    job = given;
    heap_limit = job->memory_bytes;
    start_wire(inputs, job->input_bytes);
    pthread_atfork(NULL, NULL, become_a_copy);
    if (!under_tool) make_calls_on_a_fixed_stack();
    make_calls();
    _exit(0);
}
