/* Usage: runner PROGRAM SECONDS BYTES FILE...    Runs PROGRAM once for each request on stdin.
 *
 * A request is a block of arguments, each ended by a zero byte, and a block of standard input.
 * Run N has the folder N. Its reply is the wait status, then blocks: the trace, the standard
 * output, and each FILE. A block is its size in eight bytes, -1 if it is absent, and its bytes.
 */
#include "trace.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

enum { FAULT = 97, MAX_ARGUMENTS = 256 };

static long max_bytes;

static char *read_block(int64_t *size) {
    if (fread(size, sizeof *size, 1, stdin) != 1) exit(0);
    char *data = calloc((size_t)*size + 1, 1);
    if (data == NULL || fread(data, 1, (size_t)*size, stdin) != (size_t)*size) exit(FAULT);
    return data;
}

static void put_block(const void *data, int64_t size) {
    fwrite(&size, sizeof size, 1, stdout);
    if (size > 0) fwrite(data, 1, (size_t)size, stdout);
}

static void put_file(int file) {
    static char *buffer;
    if (buffer == NULL && (buffer = malloc((size_t)max_bytes)) == NULL) exit(FAULT);
    put_block(buffer, pread(file, buffer, (size_t)max_bytes, 0));
}

static int scratch_file(const char *name) {
    int file = open(name, O_RDWR | O_CREAT | O_CLOEXEC, 0600);
    if (file < 0) exit(FAULT);
    return file;
}

static void refill(int file, const char *data, int64_t size) {
    if (ftruncate(file, 0) < 0 || pwrite(file, data, (size_t)size, 0) != size) exit(FAULT);
    lseek(file, 0, SEEK_SET);
}

static void limit(int resource, long value) {
    struct rlimit both = {(rlim_t)value, (rlim_t)value};
    setrlimit(resource, &both);
}

int main(int argc, char **argv) {
    long seconds = atol(argv[2]);
    max_bytes = atol(argv[3]);
    int in = scratch_file(".in"), out = scratch_file(".out"), shared = scratch_file(".trace");
    int nothing = open("/dev/null", O_WRONLY | O_CLOEXEC);
    if (ftruncate(shared, sizeof(struct trace)) < 0) return FAULT;
    struct trace *trace = mmap(NULL, sizeof *trace, PROT_READ | PROT_WRITE, MAP_SHARED, shared, 0);
    if (trace == MAP_FAILED) return FAULT;
    for (int number = 0;; number++) {
        int64_t listed, size;
        char *arguments = read_block(&listed), *input = read_block(&size), path[4096];
        char *words[MAX_ARGUMENTS + 2] = {"./program"};
        for (int64_t at = 0, n = 1; at < listed && n <= MAX_ARGUMENTS; n++) {
            words[n] = arguments + at;
            at += (int64_t)strlen(words[n]) + 1;
        }
        refill(in, input, size);
        refill(out, "", 0);
        trace->steps = trace->count = 0;
        snprintf(path, sizeof path, "%d", number);
        mkdir(path, 0700);
        pid_t child = fork();
        if (child < 0) return FAULT;
        if (child == 0) {
            if (chdir(path) < 0) _exit(FAULT);
            dup2(in, STDIN_FILENO);
            dup2(out, STDOUT_FILENO);
            dup2(nothing, STDERR_FILENO);
            dup2(shared, TRACE_FD);
            limit(RLIMIT_CPU, seconds);
            limit(RLIMIT_FSIZE, max_bytes);
            execv(argv[1], words);
            _exit(FAULT);
        }
        int status;
        if (waitpid(child, &status, 0) < 0) return FAULT;
        int64_t ending = status;
        uint64_t count = trace->count < MAX_SITES ? trace->count : MAX_SITES;
        fwrite(&ending, sizeof ending, 1, stdout);
        put_block(trace, (char *)&trace->sites[count] - (char *)trace);
        put_file(out);
        for (int n = 4; n < argc; n++) {
            snprintf(path, sizeof path, "%d/%s", number, argv[n]);
            int file = open(path, O_RDONLY | O_NONBLOCK | O_NOFOLLOW);
            put_file(file);
            close(file);
        }
        fflush(stdout);
        free(arguments);
        free(input);
    }
}
