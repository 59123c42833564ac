/* A forked child waits for its turn. The warden gives turns: see supervisor/turns.c. */
#include "preload.h"

#include <stdint.h>
#include <sys/mman.h>
#include <sys/syscall.h>

enum { ISSUED, SERVED, FUTEX_WAIT_SHARED = 0 };

static uint32_t *turn_counters(void) {
    static uint32_t *counters;
    const char *path = getenv("GRADER_TURNS");
    int fd = counters || !path ? -1 : open(path, O_RDWR | O_CLOEXEC);
    if (fd >= 0) {
        void *mapped = mmap(NULL, 2 * sizeof *counters, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
        counters = mapped == MAP_FAILED ? NULL : mapped;
        close(fd);
    }
    return counters;
}

REPLACE(pid_t, fork, (void)) {
    int earlier_error = errno;
    uint32_t *counters = turn_counters();
    uint32_t ticket = counters ? __atomic_add_fetch(&counters[ISSUED], 1, __ATOMIC_SEQ_CST) : 0;
    pid_t child = ORIGINAL(fork)();
    for (uint32_t served; child == 0 && counters;) {
        if ((served = __atomic_load_n(&counters[SERVED], __ATOMIC_SEQ_CST)) >= ticket)
            break;
        syscall(SYS_futex, &counters[SERVED], FUTEX_WAIT_SHARED, served, NULL);
    }
    if (child >= 0)
        errno = earlier_error;
    return child;
}
