/* The order of a program's forks, which would otherwise decide what it prints and when it ends.
 *
 * A forked child takes a ticket and waits (preload/forks.c). The next ticket is served when no
 * process can run, so a parent goes first, and then its children from the oldest on.
 */
#include "supervisor.h"

#ifdef __linux__
#include <sys/mman.h>
#include <sys/syscall.h>

enum { ISSUED, SERVED, COUNTERS, FUTEX_WAKE_SHARED = 1 };

void prepare_turns(struct job *job) {
    job->turns_fd = openat(job->root_fd, TURNS_FILE, O_RDWR | O_CREAT | O_CLOEXEC, 0600);
    if (job->turns_fd < 0 || ftruncate(job->turns_fd, COUNTERS * sizeof(uint32_t)))
        fail("write a command's files");
    hand_over(job, job->turns_fd);
}

/* The command can cut the file short, so only the kernel ever touches a mapping of it. */
struct turns read_turns(const struct job *job) {
    uint32_t counters[COUNTERS] = {0};
    if (job->turns_fd < 0 || pread(job->turns_fd, counters, sizeof counters, 0) < 0)
        return (struct turns){0};
    return (struct turns){counters[ISSUED], counters[SERVED]};
}

void serve_turn(struct job *job) {
    uint32_t served = read_turns(job).served + 1;
    if (!job->turns)
        job->turns = mmap(NULL, COUNTERS * sizeof served, PROT_READ, MAP_SHARED, job->turns_fd, 0);
    if (job->turns == MAP_FAILED ||
        pwrite(job->turns_fd, &served, sizeof served, sizeof served) < 0)
        fail("give a forked process its turn");
    syscall(SYS_futex, &job->turns[SERVED], FUTEX_WAKE_SHARED, INT_MAX);
}

void release_turns(struct job *job) {
    if (job->turns)
        munmap(job->turns, COUNTERS * sizeof *job->turns);
    close_once(&job->turns_fd);
}

#else
void prepare_turns(struct job *job) { (void)job; }

struct turns read_turns(const struct job *job) {
    (void)job;
    return (struct turns){0};
}

void serve_turn(struct job *job) { (void)job; }

void release_turns(struct job *job) { (void)job; }
#endif
