/* Usage: host plain|tool MODULE FUNCTION...    Loads the module, then runs each job of stdin. */
#include "runtime.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum { HOST_FAULT = 97 };

/* Fixed addresses make what a stray read finds on the stack the same in every run. */
#define SHARED_ADDRESS ((void *)0x200000000000)
#define INPUTS_ADDRESS ((void *)0x210000000000)

struct shared *shared;
int under_tool;
void *module;
driver_function **functions;
size_t function_count;

static int from_harness, to_harness;

void give_up(const char *doing) {
    dprintf(STDERR_FILENO, "grader host: %s: %s\n", doing, strerror(errno));
    _exit(HOST_FAULT);
}

static void send_bytes(const void *data, size_t size) {
    for (const char *rest = data; size > 0;) {
        ssize_t sent = write(to_harness, rest, size);
        if (sent < 0 && errno == EINTR) continue;
        if (sent <= 0) give_up("write");
        rest += sent;
        size -= (size_t)sent;
    }
}

static void send_line(const char *text) {
    send_bytes(text, strcspn(text, "\n"));
    send_bytes("\n", 1);
}

static int receive(void *data, size_t size) {
    for (char *rest = data; size > 0;) {
        ssize_t got = read(from_harness, rest, size);
        if (got < 0 && errno == EINTR) continue;
        if (got <= 0) return 0;
        rest += got;
        size -= (size_t)got;
    }
    return 1;
}

static void *map(void *address, size_t size, int sharing) {
    void *memory = mmap(under_tool ? NULL : address, size, PROT_READ | PROT_WRITE,
                        sharing | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (memory == MAP_FAILED) give_up("mmap");
    return memory;
}

/* Before the module loads, since its constructors may already print. */
static void hide_the_harness(void) {
    from_harness = fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 200);
    to_harness = fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 200);
    int nothing = open("/dev/null", O_RDWR);
    if (from_harness < 0 || to_harness < 0 || nothing < 0) give_up("/dev/null");
    dup2(nothing, STDIN_FILENO);
    dup2(nothing, STDOUT_FILENO);
    close(nothing);
}

static const char *load(const char *path, char **names) {
    /* Lazily, so that a function which is used but never defined fails only its callers. */
    module = dlopen(path, RTLD_LAZY | RTLD_LOCAL);
    if (module == NULL) return dlerror();
    functions = calloc(function_count + 1, sizeof *functions);
    if (functions == NULL) give_up("calloc");
    for (size_t number = 0; number < function_count; number++) {
        char symbol[256];
        snprintf(symbol, sizeof symbol, "grader_function_%s", names[number]);
        *(void **)&functions[number] = dlsym(module, symbol);
        if (functions[number] == NULL) return dlerror();
    }
    return NULL;
}

void leave_the_harness(void) {
    close(from_harness);
    close(to_harness);
}

static void serve(const struct job *job) {
    unsigned char *inputs = map(INPUTS_ADDRESS, job->input_bytes + 1, MAP_PRIVATE);
    if (!receive(inputs, job->input_bytes)) give_up("read");
    mprotect(inputs, job->input_bytes + 1, PROT_READ);
    shared = map(SHARED_ADDRESS, sizeof *shared, MAP_SHARED);

    char printed[PRINTED_CAPACITY];
    struct result result = watch_job(*job, inputs, printed);
    send_bytes(&result, sizeof result);
    send_bytes(shared->replies, result.reply_bytes);
    send_bytes(printed, result.printed_bytes);

    munmap(shared, sizeof *shared);
    munmap(inputs, job->input_bytes + 1);
    shared = NULL;
}

int main(int argc, char **argv) {
    if (argc < 3) return HOST_FAULT;
    under_tool = strcmp(argv[1], "tool") == 0;
    function_count = (size_t)argc - 3;
    hide_the_harness();
    /* No student code has run yet, so a host that never says this is the machine's fault. */
    send_line("ready");
    /* A tool may be started ahead of time. The module is in place once there is input. */
    for (struct pollfd input = {from_harness, POLLIN, 0}; under_tool && poll(&input, 1, -1) < 0;) {
    }
    const char *failure = load(argv[2], argv + 3);
    send_line(failure ? failure : "loaded");
    if (failure == NULL) {
        prepare_to_watch();
        for (struct job job; receive(&job, sizeof job);) serve(&job);
    }
    _exit(0);
}
