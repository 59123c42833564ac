/* Standard input and output for functions that read or print. Each goes through a pipe. */
#include "runtime.h"

#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

enum { CAPTURE_CAPACITY = 16384 };

static int captured_end = -1, former_stdout = -1;

/* Neither end ever waits: nothing else would empty a full pipe or fill an empty one. */
static void open_stream_pipe(int ends[2]) {
    if (pipe(ends) != 0) give_up("opening a pipe");
    fcntl(ends[0], F_SETFL, O_NONBLOCK);
    fcntl(ends[1], F_SETFL, O_NONBLOCK);
}

void grader_feed_stdin(const char *text) {
    static char buffer[BUFSIZ];
    static int has_buffer;
    if (!has_buffer) setvbuf(stdin, buffer, _IOFBF, sizeof buffer);
    has_buffer = 1;
    /* What an earlier call left unread is not this one's. */
    while (getchar() != EOF) continue;
    clearerr(stdin);

    int ends[2];
    open_stream_pipe(ends);
    size_t length = text == NULL ? 0 : strlen(text);
    if (length > 0 && write(ends[1], text, length) != (ssize_t)length) end_job(INPUTS_MISREAD);
    close(ends[1]);
    if (ends[0] == STDIN_FILENO) return;
    dup2(ends[0], STDIN_FILENO);
    close(ends[0]);
}

void grader_capture_stdout(void) {
    int ends[2];
    fflush(stdout);
    former_stdout = dup(STDOUT_FILENO);
    open_stream_pipe(ends);
    dup2(ends[1], STDOUT_FILENO);
    close(ends[1]);
    captured_end = ends[0];
}

void grader_put_captured(void) {
    static char text[CAPTURE_CAPACITY];
    fflush(stdout);
    clearerr(stdout);
    ssize_t size = read(captured_end, text, sizeof text);
    dup2(former_stdout, STDOUT_FILENO);
    close(former_stdout);
    close(captured_end);
    captured_end = former_stdout = -1;
    grader_put_text(text, size > 0 ? (size_t)size : 0);
}
