/* The parent's side of a job: fork, keep what is printed, and hold the child to its limits. */
#include "runtime.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>
#ifdef __linux__
#include <sys/prctl.h>
#endif

enum { TICK_MS = 10, GROUPS = 1024, MEGABYTE = 1 << 20, LEAST_RUNAWAY_BYTES = 16 * MEGABYTE };

struct usage {
    int runnable, mostly_in_kernel;
    uint64_t cpu_ms, resident_bytes;
};

struct watch {
    struct job job;
    pid_t child;
    int output;
    char *printed;
    uint64_t printed_bytes, earlier_cpu_ms, idle_ms, calls, cpu_ms_at_last_call;
    uint64_t grown_to_bytes, cpu_ms_at_last_growth;
    struct usage usage;
};

static int child_ended[2];
static char timed_out_groups[GROUPS];

static void on_child_ended(int number) {
    (void)number;
    int saved = errno;
    ssize_t ignored = write(child_ended[1], "", 1);
    (void)ignored;
    errno = saved;
}

void prepare_to_watch(void) {
    if (pipe(child_ended) < 0) give_up("pipe");
    for (int end = 0; end < 2; end++) fcntl(child_ended[end], F_SETFL, O_NONBLOCK);
    struct sigaction action = {.sa_handler = on_child_ended, .sa_flags = SA_NOCLDSTOP | SA_RESTART};
    sigaction(SIGCHLD, &action, NULL);
#ifdef __linux__
    prctl(PR_SET_CHILD_SUBREAPER, 1);
#endif
}

static uint64_t now_ms(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec * 1000 + (uint64_t)now.tv_nsec / 1000000;
}

static int read_file(const char *path, char *text, size_t size) {
    int file = open(path, O_RDONLY);
    if (file < 0) return 0;
    ssize_t got = read(file, text, size - 1);
    close(file);
    text[got < 0 ? 0 : got] = '\0';
    return got > 0;
}

static struct usage measure(const struct watch *watch) {
    char path[64], text[1024], state;
    unsigned long user, system, pages;
    snprintf(path, sizeof path, "/proc/%d/stat", (int)watch->child);
    /* The process's own name comes before the last bracket, and may hold anything. */
    const char *fields = read_file(path, text, sizeof text) ? strrchr(text, ')') : NULL;
    if (fields == NULL ||
        sscanf(fields,
               ") %c %*s %*s %*s %*s %*s %*s %*s %*s %*s %*s %lu %lu"
               " %*s %*s %*s %*s %*s %*s %*s %*s %lu",
               &state, &user, &system, &pages) != 4) {
        /* Without /proc, wall time has to stand in for CPU time. */
        return (struct usage){1, 0, watch->usage.cpu_ms + TICK_MS, 0};
    }
    return (struct usage){state == 'R' || state == 'D', system > user,
                          (user + system) * 1000 / (uint64_t)sysconf(_SC_CLK_TCK),
                          pages * (uint64_t)sysconf(_SC_PAGESIZE)};
}

/* Keeps the end of the output, which is what came just before a crash. */
static int drain(struct watch *watch) {
    static char chunk[1 << 16];
    ssize_t got = read(watch->output, chunk, sizeof chunk);
    if (got == 0) {
        close(watch->output);
        watch->output = -1;
    }
    if (got <= 0) return 0;
    size_t added = got < PRINTED_CAPACITY ? (size_t)got : PRINTED_CAPACITY;
    size_t kept = watch->printed_bytes;
    if (kept + added > PRINTED_CAPACITY) kept = PRINTED_CAPACITY - added;
    memmove(watch->printed, watch->printed + watch->printed_bytes - kept, kept);
    memcpy(watch->printed + kept, chunk + got - added, added);
    watch->printed_bytes = kept + added;
    return 1;
}

/* Where the kernel is slow to find pages, runaway allocation meets the time limit first. */
static int is_filling_memory(const struct watch *watch) {
    return watch->usage.mostly_in_kernel && watch->grown_to_bytes >= LEAST_RUNAWAY_BYTES &&
           watch->usage.cpu_ms - watch->cpu_ms_at_last_growth < watch->job.call_ms / 2;
}

static enum ending check_limits(struct watch *watch) {
    uint64_t cpu_ms_before = watch->usage.cpu_ms;
    watch->usage = measure(watch);
    struct pollfd output = {watch->output, POLLIN, 0};
    /* Counted in ticks, and not while the child waits for us, so that load adds nothing. */
    if (!watch->usage.runnable && watch->usage.cpu_ms == cpu_ms_before && poll(&output, 1, 0) == 0)
        watch->idle_ms += TICK_MS;
    if (shared->result.calls != watch->calls) {
        watch->calls = shared->result.calls;
        watch->cpu_ms_at_last_call = watch->usage.cpu_ms;
    }
    if (watch->usage.resident_bytes >= watch->grown_to_bytes + MEGABYTE) {
        watch->grown_to_bytes = watch->usage.resident_bytes;
        watch->cpu_ms_at_last_growth = watch->usage.cpu_ms;
    }
    if (watch->usage.resident_bytes > watch->job.memory_bytes) return OUT_OF_MEMORY;
    if (watch->usage.cpu_ms - watch->cpu_ms_at_last_call > watch->job.call_ms)
        return is_filling_memory(watch) ? OUT_OF_MEMORY : TIMED_OUT;
    if (watch->earlier_cpu_ms + watch->usage.cpu_ms > watch->job.job_ms) return TIMED_OUT;
    return watch->idle_ms > watch->job.idle_ms ? STALLED : RUNNING;
}

static int has_ended(pid_t child) {
    char signals[64];
    siginfo_t info = {0};
    while (read(child_ended[0], signals, sizeof signals) > 0) continue;
    return waitid(P_PID, (id_t)child, &info, WEXITED | WNOHANG | WNOWAIT) < 0 || info.si_pid;
}

/* The limit that the child passed, or RUNNING if it ended by itself. */
static enum ending await_child(struct watch *watch) {
    for (uint64_t last_check = now_ms();;) {
        struct pollfd events[] = {{watch->output, POLLIN, 0}, {child_ended[0], POLLIN, 0}};
        poll(events, 2, TICK_MS);
        if (events[0].revents) drain(watch);
        if (events[1].revents && has_ended(watch->child)) return RUNNING;
        if (now_ms() - last_check < TICK_MS) continue;
        last_check = now_ms();
        enum ending passed = check_limits(watch);
        if (passed != RUNNING) return passed;
    }
}

/* What the child started and left behind has become ours, and must not burden the next job. */
static void end_orphans(void) {
    char path[64], list[4096];
    snprintf(path, sizeof path, "/proc/self/task/%d/children", (int)getpid());
    while (waitpid(-1, NULL, WNOHANG) >= 0 && read_file(path, list, sizeof list)) {
        long orphan = strtol(list, NULL, 10);
        if (orphan <= 1 || kill((pid_t)orphan, SIGKILL) < 0) return;
        waitpid((pid_t)orphan, NULL, 0);
    }
}

static void start_child(struct watch *watch, const unsigned char *inputs) {
    int output[2];
    if (pipe(output) < 0) give_up("pipe");
    watch->child = fork();
    if (watch->child < 0) give_up("fork");
    if (watch->child == 0) {
        setpgid(0, 0);
        signal(SIGCHLD, SIG_DFL);
        leave_the_harness();
        /* Under a tool, stderr carries the tool's report and nothing printed is kept. */
        if (!under_tool) {
            dup2(output[1], STDOUT_FILENO);
            dup2(output[1], STDERR_FILENO);
        }
        for (int end = 0; end < 2; end++) {
            close(output[end]);
            close(child_ended[end]);
        }
        run_job(&watch->job, inputs);
    }
    close(output[1]);
    fcntl(output[0], F_SETFL, O_NONBLOCK);
    watch->output = output[0];
    watch->usage = (struct usage){0};
    watch->cpu_ms_at_last_call = watch->grown_to_bytes = 0;
}

static struct result finish_child(struct watch *watch, enum ending passed_limit) {
    int status = 0;
    struct rusage used = {0};
    kill(-watch->child, SIGKILL);
    kill(watch->child, SIGKILL);
    wait4(watch->child, &status, 0, &used);
    end_orphans();
    for (int reads = 0; reads < 32 && watch->output >= 0 && drain(watch); reads++) continue;
    if (watch->output >= 0) close(watch->output);
    watch->earlier_cpu_ms += (uint64_t)(used.ru_utime.tv_sec + used.ru_stime.tv_sec) * 1000 +
                             (uint64_t)(used.ru_utime.tv_usec + used.ru_stime.tv_usec) / 1000;

    /* The child could write all of this, so it is copied and held to its bounds. */
    struct result result = shared->result;
    if (result.reply_bytes > REPLY_CAPACITY) result.reply_bytes = 0;
    if (passed_limit != RUNNING) {
        result.ending = passed_limit;
    } else if (WIFSIGNALED(status)) {
        result.ending = SIGNALED;
        result.detail = (uint64_t)WTERMSIG(status);
    } else if (result.ending == RUNNING || result.ending > HANDED_OVER) {
        result.ending = EXITED;
        result.detail = (uint64_t)WEXITSTATUS(status);
    }
    if (result.ending == HANDED_OVER && watch->earlier_cpu_ms > watch->job.job_ms)
        result.ending = TIMED_OUT;
    if (shared->allocation_refused && (result.ending == TIMED_OUT || result.ending == SIGNALED))
        result.ending = OUT_OF_MEMORY;
    result.cpu_ms = watch->earlier_cpu_ms;
    result.printed_bytes = watch->printed_bytes;
    return result;
}

struct result watch_job(struct job job, const unsigned char *inputs, char *printed) {
    char *group_timed_out = &timed_out_groups[job.group % GROUPS];
    if (*group_timed_out) {
        job.call_ms = job.call_ms * job.share_per_million / 1000000;
        job.job_ms = job.job_ms * job.share_per_million / 1000000;
        job.idle_ms = job.idle_ms * job.share_per_million / 1000000;
    }
    struct watch watch = {.job = job, .printed = printed};
    struct result result;
    do {
        shared->result.ending = RUNNING;
        start_child(&watch, inputs);
        result = finish_child(&watch, await_child(&watch));
    } while (result.ending == HANDED_OVER);
    if (result.ending == TIMED_OUT || result.ending == STALLED) *group_timed_out = 1;
    return result;
}
