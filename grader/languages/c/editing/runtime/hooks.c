/* What an edited build calls, and the two ways to switch its edits. records.py is the other end. */
#define _GNU_SOURCE
#include <fcntl.h>
#include <signal.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

#define HIDDEN __attribute__((visibility("hidden")))

enum { WATCHED = -1, STOPPED = 96, FAULT = 97 };
enum { MAX_SITES = 8192, MAX_FAULTS = 4, MAX_WRITERS = 4096, STEPS_OF_A_CALL = 8 };

struct record {
    int64_t steps;
    int32_t stopped, last_site, endless_loop, fault_count, writer_count, unused;
    struct { int32_t check, index, length; } faults[MAX_FAULTS];
    unsigned char reached[MAX_SITES / 8];
    struct { int32_t end, site; } writers[MAX_WRITERS];
};

static struct record own, *record = &own;
static int edit;
static int64_t max_steps = INT64_MAX, entered_at[MAX_SITES], reached_at[MAX_SITES];

static void report(void);

/* Of the loops that went on for all the second half of the run, the innermost. */
static void find_endless_loop(void) {
    int64_t latest = 0, half = record->steps / 2;
    for (int site = 1; site < MAX_SITES; site++) {
        if (entered_at[site] <= latest || entered_at[site] > half) continue;
        if (reached_at[site] <= half) continue;
        latest = entered_at[site];
        record->endless_loop = site;
    }
}

static void stop(int signal_number) {
    record->stopped = 1;
    if (edit == WATCHED) {
        if (signal_number == 0 || signal_number == SIGXFSZ || signal_number == SIGVTALRM)
            find_endless_loop();
        report();
    }
    _exit(STOPPED);
}

HIDDEN void grader_trial_step(void) {
    if (++record->steps > max_steps) stop(0);
}

HIDDEN int grader_trial_at(int site) {
    grader_trial_step();
    if (edit == WATCHED) {
        record->reached[site / 8] |= (unsigned char)(1 << site % 8);
        record->last_site = site;
        reached_at[site] = record->steps;
    }
    return edit;
}

HIDDEN void grader_trial_loop(int site) {
    if (edit == WATCHED) entered_at[site] = record->steps + 1;
}

HIDDEN void grader_trial_after(int site) {
    record->steps += STEPS_OF_A_CALL;
#ifndef FOR_CALLS
    int count = record->writer_count;
    /* Each look costs a system call, so a long run is followed only at its start. */
    static int looks;
    if (edit != WATCHED || count == MAX_WRITERS || ++looks > 8 * MAX_WRITERS) return;
    int32_t end = (int32_t)lseek(STDOUT_FILENO, 0, SEEK_CUR);
    if (end <= (count ? record->writers[count - 1].end : 0)) return;
    record->writers[count].end = end;
    record->writers[count].site = site;
    record->writer_count++;
#endif
    (void)site;
}

static void add_fault(int check, long index, long length) {
    int count = record->fault_count;
    for (int n = 0; n < count; n++)
        if (record->faults[n].check == check) return;
    if (count == MAX_FAULTS) return;
    record->faults[count].check = check;
    record->faults[count].index = (int32_t)index;
    record->faults[count].length = (int32_t)length;
    record->fault_count++;
}

/* gcc fills an unset local with 0xFE and clang with 0xAA. A new block of the heap holds 0xA5. */
HIDDEN void grader_trial_read(int check, const unsigned char *value, unsigned long size) {
    if (size < 4 || (value[0] != 0xFE && value[0] != 0xAA && value[0] != 0xA5)) return;
    if (memcmp(value, value + 1, size - 1) == 0) add_fault(check, 0, 0);
}

HIDDEN long grader_trial_index(int check, long index, unsigned long length) {
    if (index < 0 || (unsigned long)index >= length) add_fault(check, index, (long)length);
    return index;
}

/* Steps do not count the time in a library, or in a macro's loop. */
static void switch_on(int number, int64_t steps) {
    static char stack[1 << 16];
    static const int fatal[] = {SIGVTALRM, SIGXFSZ, SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT};
    edit = number;
    max_steps = steps;
    int64_t microseconds = 50000 + steps / 10;
    struct itimerval timer = {{0, 0}, {microseconds / 1000000, microseconds % 1000000}};
    setitimer(ITIMER_VIRTUAL, &timer, NULL);
    stack_t spare = {.ss_sp = stack, .ss_size = sizeof stack};
    sigaltstack(&spare, NULL);
    struct sigaction action = {.sa_handler = stop, .sa_flags = SA_ONSTACK};
    for (size_t n = 0; n < sizeof fatal / sizeof *fatal; n++) sigaction(fatal[n], &action, NULL);
}

#ifdef FOR_CALLS
/* Two further functions of the driver. A job begins with the first, and may end with the second. */
long long grader_int(void);

static int report_to = -1;

/* It is all that the job prints. */
static void report(void) {
    if (write(report_to, record, offsetof(struct record, writers)) < 0) _exit(STOPPED);
}

void grader_function_grader_trial_begin(void) {
    int number = (int)grader_int(), nothing = open("/dev/null", O_WRONLY);
    report_to = dup(STDOUT_FILENO);
    dup2(nothing, STDOUT_FILENO);
    dup2(nothing, STDERR_FILENO);
    switch_on(number, grader_int());
}

void grader_function_grader_trial_end(void) { report(); }
#else
/* The program forks once for each edit, before its own code starts.
 *
 * The file .trial holds the most steps, the most bytes, the number of edits, the edits, and on
 * further lines the names of the files to bring back. The reply for each edit is its wait status,
 * then blocks: the record, the standard output, and each file. A block is its size in eight
 * bytes, -1 if it is absent, and its bytes.
 */
enum { MAX_FILES = 16, NAME_BYTES = 256 };

static FILE *replies;
static long max_bytes;

static void report(void) {}

static void put_block(const void *data, int64_t size) {
    fwrite(&size, sizeof size, 1, replies);
    if (size > 0) fwrite(data, 1, (size_t)size, replies);
}

static void put_file(int file, char *buffer) {
    put_block(buffer, file < 0 ? -1 : pread(file, buffer, (size_t)max_bytes, 0));
}

/* Apart from the heap, which the submission must find as it does in the graded build. */
static void *mapped(size_t size, int sharing) {
    void *memory = mmap(NULL, size, PROT_READ | PROT_WRITE, sharing | MAP_ANONYMOUS, -1, 0);
    if (memory == MAP_FAILED) _exit(FAULT);
    return memory;
}

static int scratch_file(const char *name) {
    int file = open(name, O_RDWR | O_CREAT, 0600);
    if (file < 0) _exit(FAULT);
    return file;
}

__attribute__((constructor(101))) static void serve(void) {
    static char names[MAX_FILES][NAME_BYTES];
    int count, name_count = 0, is_given[MAX_FILES];
    long steps;
    FILE *request = fopen(".trial", "r");
    if (request == NULL || fscanf(request, "%ld %ld %d", &steps, &max_bytes, &count) != 3)
        _exit(FAULT);
    int *edits = mapped(sizeof(int) * (size_t)(count + 1), MAP_PRIVATE);
    for (int n = 0; n < count; n++)
        if (fscanf(request, "%d", &edits[n]) != 1) _exit(FAULT);
    for (; name_count < MAX_FILES; name_count++) {
        if (fscanf(request, " %255[^\n]", names[name_count]) != 1) break;
        is_given[name_count] = access(names[name_count], F_OK) == 0;
    }
    fclose(request);
    char *buffer = mapped((size_t)max_bytes, MAP_PRIVATE);
    int in = scratch_file(".in"), out = scratch_file(".out"), nothing = open("/dev/null", O_WRONLY);
    for (ssize_t got; (got = read(STDIN_FILENO, buffer, (size_t)max_bytes)) > 0;)
        if (write(in, buffer, (size_t)got) != got) _exit(FAULT);
    if ((replies = fdopen(dup(STDOUT_FILENO), "w")) == NULL) _exit(FAULT);
    dup2(in, STDIN_FILENO);
    dup2(out, STDOUT_FILENO);
    dup2(nothing, STDERR_FILENO);
    record = mapped(sizeof *record, MAP_SHARED);
    for (int n = 0; n < count; n++) {
        if (ftruncate(out, 0) < 0) _exit(FAULT);
        lseek(in, 0, SEEK_SET);
        lseek(out, 0, SEEK_SET);
        memset(record, 0, offsetof(struct record, writers));
        pid_t child = fork();
        if (child < 0) _exit(FAULT);
        if (child == 0) {
            struct rlimit most = {(rlim_t)max_bytes, (rlim_t)max_bytes};
            setrlimit(RLIMIT_FSIZE, &most);
            close(fileno(replies));
            if (edits[n] == WATCHED) setvbuf(stdout, NULL, _IONBF, 0);
            switch_on(edits[n], steps);
            return;
        }
        int status;
        if (waitpid(child, &status, 0) < 0) _exit(FAULT);
        int64_t ending = record->stopped ? SIGKILL : status;
        fwrite(&ending, sizeof ending, 1, replies);
        size_t writers = (size_t)record->writer_count % (MAX_WRITERS + 1);
        size_t size = offsetof(struct record, writers) + writers * sizeof *record->writers;
        put_block(record, edits[n] == WATCHED ? (int64_t)size : 0);
        put_file(record->stopped ? -1 : out, buffer);
        for (int each = 0; each < name_count; each++) {
            int file = open(names[each], O_RDONLY | O_NONBLOCK | O_NOFOLLOW);
            put_file(file, buffer);
            close(file);
            if (!is_given[each]) unlink(names[each]);
        }
        fflush(replies);
    }
    _exit(0);
}
#endif
