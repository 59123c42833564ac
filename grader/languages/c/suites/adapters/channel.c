/* The part of every adapter that reads the request and writes the report. */
#define _GNU_SOURCE
#include "adapter.h"

#include <execinfo.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/uio.h>
#include <unistd.h>

#include "libc.h"

#define USED(X) \
    X(open) X(read) X(writev) X(close) X(unlink) X(getpid) X(raise) X(sigaction) \
    X(snprintf) X(strnlen) X(strcmp) X(strstr) X(strsep) X(getenv) X(setenv) X(realpath) \
    X(setvbuf) X(fflush)
LIBC(USED)

enum { MAX_DEPTH = 200, MAX_NAMES = 1 << 14, MAX_CHECKS = 20, MAX_FIELD = 4000, FIELDS = 6 };
/* The handler itself, and the C library's return from it. */
enum { HANDLER_FRAMES = 2 };

int grader_is_listing;
/* In leaks.c, which only a sanitized program has. */
void grader_watch_heap(void) __attribute__((weak));
void grader_report_leaks(void) __attribute__((weak));

static char report_path[PATH_MAX + 32], request[1 << 20];
static const char *token = "", *target = "", *earlier = "";
static pid_t first_process;

/* No descriptor is kept, since the code under test may close them all. */
static void report(const char *kind, const char *a, long number, const char *b, const char *c) {
    char digits[24];
    libc.snprintf(digits, sizeof digits, "%ld", number);
    const char *fields[FIELDS] = {token, kind, a ? a : "", digits, b ? b : "", c ? c : ""};
    struct iovec parts[2 * FIELDS];
    for (int at = 0; at < FIELDS; at++) {
        parts[2 * at] = (struct iovec){(void *)fields[at], libc.strnlen(fields[at], MAX_FIELD)};
        parts[2 * at + 1] = (struct iovec){"", 1};
    }
    int fd = libc.open(report_path, O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC, 0600);
    if (fd < 0) {
        /* The code under test has used up the descriptors. */
        libc.close(STDIN_FILENO);
        fd = libc.open(report_path, O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC, 0600);
    }
    if (fd >= 0 && libc.writev(fd, parts, 2 * FIELDS)) libc.close(fd);
}

void grader_report_stack(const char *kind, long number, void *const *stack, int depth,
                         const char *name) {
    char text[MAX_FIELD] = "";
    for (int at = 0, used = 0; at < depth && used < MAX_FIELD - 20; at++)
        used += libc.snprintf(text + used, 20, "%lx ", (unsigned long)stack[at]);
    report(kind, text, number, name, "");
}

static void report_own_stack(const char *kind, long number) {
    void *stack[MAX_DEPTH];
    grader_report_stack(kind, number, stack, backtrace(stack, MAX_DEPTH), "");
}

static void on_crash(int number) {
    void *stack[MAX_DEPTH];
    int depth = backtrace(stack, MAX_DEPTH);
    /* The others are return addresses, which lie just after their call. */
    if (depth > HANDLER_FRAMES) stack[HANDLER_FRAMES] = (char *)stack[HANDLER_FRAMES] + 1;
    grader_report_stack("crash", number, stack, depth, "");
    libc.raise(number);
}

static void on_exit_called(int status, void *unused) {
    (void)unused;
    report_own_stack(libc.getpid() == first_process ? "exit" : "child exit", status);
}

static void catch_crashes(void) {
    static char spare_stack[1 << 17];
    static const int fatal[] = {SIGSEGV, SIGBUS, SIGABRT, SIGFPE, SIGILL};
    /* AddressSanitizer's own handlers say more. */
    if (grader_report_leaks) return;
    stack_t stack = {.ss_sp = spare_stack, .ss_size = sizeof spare_stack};
    sigaltstack(&stack, NULL);
    struct sigaction action = {.sa_handler = on_crash};
    action.sa_flags = SA_ONSTACK | SA_RESETHAND | SA_NODEFER;
    for (size_t at = 0; at < sizeof fatal / sizeof *fatal; at++)
        libc.sigaction(fatal[at], &action, NULL);
}

static const char *next_line(char **rest) { return *rest ? libc.strsep(rest, "\n") : ""; }

/* Before any code of the submission's, which therefore finds no request to read. */
__attribute__((constructor(101))) static void start(void) {
    char root[PATH_MAX], path[PATH_MAX + 32];
    look_up_libc();
    if (!libc.getenv("GRADER_ROOT") || !libc.realpath(libc.getenv("GRADER_ROOT"), root)) return;
    libc.setenv("GRADER_ROOT", root, 1);
    libc.snprintf(report_path, sizeof report_path, "%s/.grader-report", root);
    libc.snprintf(path, sizeof path, "%s/.grader-request", root);
    int fd = libc.open(path, O_RDONLY);
    if (fd >= 0 && libc.read(fd, request, sizeof request - 1) > 0) {
        char *rest = request;
        token = next_line(&rest);
        target = next_line(&rest);
        earlier = rest ? rest : "";
        grader_is_listing = !*target;
    }
    if (fd >= 0) libc.close(fd), libc.unlink(path);
    first_process = libc.getpid();
    libc.setvbuf(stdout, NULL, _IOLBF, 0);
    /* The first call loads a library, which a handler could not do safely. */
    void *unused[1];
    backtrace(unused, 1);
    on_exit(on_exit_called, NULL);
    catch_crashes();
}

const char *grader_target(void) { return target; }

enum grader_role grader_announce(const char *name, const char *file, long line, const char *tags) {
    /* Hashes, as a copy of each name would need a `malloc`, which may be the student's. */
    static unsigned long long seen[MAX_NAMES];
    static int count;
    unsigned long long hash = 14695981039346656037u;
    for (const char *at = name; *at; at++) hash = (hash ^ (unsigned char)*at) * 1099511628211u;
    int twins = 0;
    for (int at = 0; at < count; at++) twins += seen[at] == hash;
    if (count < MAX_NAMES) seen[count++] = hash;
    char id[1024], between_lines[sizeof id + 2];
    libc.snprintf(id, sizeof id, twins ? "%.1000s (%d)" : "%.1000s", name, twins + 1);
    for (char *at = id; *at; at++)
        if (*at == '\n') *at = ' ';
    if (grader_is_listing) report("test", file, line, id, tags);
    if (libc.strcmp(id, target) == 0) return GRADER_TARGET;
    libc.snprintf(between_lines, sizeof between_lines, "\n%s\n", id);
    return libc.strstr(earlier, between_lines) ? GRADER_EARLIER : GRADER_OTHER;
}

void grader_begin(void) {
    /* Some frameworks have put in handlers of their own by now. */
    catch_crashes();
    report("begin", "", 0, "", "");
    if (grader_watch_heap) grader_watch_heap();
}

void grader_returned(void) {
    if (grader_report_leaks) grader_report_leaks();
    report("returned", "", 0, "", "");
}

void grader_failed_check(const char *file, long line, const char *message) {
    static int count;
    if (count++ < MAX_CHECKS) report("check", file, line, message, "");
}

void grader_expect_ending(void) { report("expects ending", "", 0, "", ""); }

void grader_finish(const char *verdict) {
    report("verdict", verdict, 0, "", "");
    libc.fflush(NULL);
    _exit(0);
}

void grader_missing(const char *symbol) {
    report("missing", symbol, 0, "", "");
    libc.fflush(NULL);
    _exit(1);
}
