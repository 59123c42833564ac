/* Requests from stdin and replies to stdout. wire.py describes the format. */
#include "supervisor.h"

#include <sys/mman.h>

#ifndef MAP_POPULATE
#define MAP_POPULATE 0
#endif

enum { KEEP, RUN, DELIVER };
enum { NUMBER_BYTES = 8 };

static struct bytes *kept;
static size_t kept_count;
static char pending[16384];
static size_t pending_size;
static int held_lock = -1;
static struct backlog *deferred;

static bool read_all(int fd, void *data, size_t size) {
    for (size_t done = 0; done < size;) {
        ssize_t count = read(fd, (char *)data + done, size - done);
        if (count == 0 || (count < 0 && errno != EINTR))
            return false;
        if (count > 0)
            done += (size_t)count;
    }
    return true;
}

static char *take(struct bytes *rest, uint64_t size) {
    if (size > rest->size)
        fail_with("a request was cut short");
    rest->data += size;
    rest->size -= size;
    return rest->data - size;
}

static uint64_t take_number(struct bytes *rest) {
    const unsigned char *digits = (const unsigned char *)take(rest, NUMBER_BYTES);
    uint64_t number = 0;
    for (int place = NUMBER_BYTES - 1; place >= 0; place--)
        number = number << 8 | digits[place];
    return number;
}

static struct bytes take_bytes(struct bytes *rest) {
    uint64_t size = take_number(rest);
    return (struct bytes){take(rest, size), size};
}

static char **take_strings(struct bytes *rest) {
    size_t count = take_number(rest);
    char **strings = resize(NULL, (count + 1) * sizeof *strings);
    for (size_t index = 0; index < count; index++)
        strings[index] = take_bytes(rest).data;
    strings[count] = NULL;
    return strings;
}

static struct bytes take_content(struct bytes *rest) {
    uint64_t reference = take_number(rest);
    if (reference > kept_count)
        fail_with("a request names content that was never sent");
    return reference ? kept[reference - 1] : take_bytes(rest);
}

static void take_files_and_input(struct bytes *rest, struct request *request) {
    request->file_count = take_number(rest);
    request->files = resize(NULL, request->file_count * sizeof *request->files);
    for (size_t index = 0; index < request->file_count; index++) {
        request->files[index].name = take_bytes(rest).data;
        request->files[index].content = take_content(rest);
    }
    request->input = take_bytes(rest);
}

static struct limits take_limits(struct bytes *rest) {
    struct limits limits;
    limits.cpu_time = take_number(rest);
    limits.idle_time = take_number(rest);
    limits.wall_time = take_number(rest);
    limits.memory_bytes = take_number(rest);
    limits.output_bytes = take_number(rest);
    limits.file_bytes = take_number(rest);
    limits.processes = take_number(rest);
    return limits;
}

static void parse_request(struct bytes rest, struct request *request) {
    request->id = take_number(&rest);
    request->limits = take_limits(&rest);
    request->argv = take_strings(&rest);
    request->environment = take_strings(&rest);
    request->collect = take_strings(&rest);
    take_files_and_input(&rest, request);
    request->hold_input = take_number(&rest);
    request->stands_by = take_number(&rest);
    request->successors = rest;
}

/* A shared mapping costs a fork nothing, and stays out of the child's peak memory. */
static void *shared_memory(size_t size, int flags) {
    void *memory = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANON | flags, -1, 0);
    if (memory == MAP_FAILED)
        fail("allocate memory for a request");
    return memory;
}

enum message read_request(struct request *request) {
    for (;;) {
        char raw[2 * NUMBER_BYTES];
        if (!read_all(STDIN_FILENO, raw, sizeof raw))
            return END_OF_INPUT;
        struct bytes header = {raw, sizeof raw};
        uint64_t kind = take_number(&header);
        struct bytes frame = {.size = take_number(&header)};
        frame.data = shared_memory(frame.size, MAP_POPULATE);
        if (!read_all(STDIN_FILENO, frame.data, frame.size))
            return END_OF_INPUT;
        *request = (struct request){.frame = frame};
        if (kind == DELIVER) {
            request->id = take_number(&frame);
            return DELIVERY;
        }
        if (kind == RUN) {
            parse_request(frame, request);
            if (request->successors.size)
                request->backlog = shared_memory(sizeof *request->backlog, 0);
            return COMMAND;
        }
        kept = resize(kept, (kept_count + 1) * sizeof *kept);
        kept[kept_count++] = frame;
    }
}

static void free_lists(struct request *request) {
    free(request->argv);
    free(request->environment);
    free(request->collect);
    free(request->files);
}

void advance_series(struct request *request) {
    free_lists(request);
    parse_request(request->successors, request);
}

uint64_t next_memory_limit(const struct request *request) {
    struct bytes rest = request->successors;
    take_number(&rest);
    return take_limits(&rest).memory_bytes;
}

void release_request(struct request *request) {
    free_lists(request);
    munmap(request->frame.data, request->frame.size);
    if (request->backlog)
        munmap(request->backlog, sizeof *request->backlog);
}

/* A write fails only if the warden has replied already. */
void forward_delivery(const struct request *delivery, int fd) {
    if (write_all(fd, &delivery->frame.size, sizeof delivery->frame.size))
        write_all(fd, delivery->frame.data, delivery->frame.size);
}

bool read_delivery(int fd, struct request *request) {
    struct bytes frame;
    if (!read_all(fd, &frame.size, sizeof frame.size))
        return false;
    frame.data = resize(NULL, frame.size);
    if (!read_all(fd, frame.data, frame.size))
        return false;
    take_number(&frame);
    take_files_and_input(&frame, request);
    return true;
}

static void set_lock(short type) {
    struct flock lock = {.l_type = type, .l_whence = SEEK_SET};
    while (fcntl(held_lock, F_SETLKW, &lock))
        if (errno != EINTR)
            fail("lock a file");
}

/* Write errors are ignored: they mean that the harness is gone, and then stdin closes too. */
static void flush_pending(void) {
    write_all(STDOUT_FILENO, pending, pending_size);
    pending_size = 0;
}

static void put(const void *data, size_t size) {
    if (deferred) {
        if (size)
            memcpy(deferred->data + deferred->size, data, size);
        deferred->size += size;
        return;
    }
    if (size > sizeof pending - pending_size)
        flush_pending();
    if (size > sizeof pending) {
        write_all(STDOUT_FILENO, data, size);
    } else if (size) {
        memcpy(pending + pending_size, data, size);
        pending_size += size;
    }
}

void begin_reply(const struct session *session) {
    held_lock = session->reply_lock;
    set_lock(F_WRLCK);
}

/* In place of begin_reply and end_reply. The caller has made sure that there is room. */
void defer_reply(struct backlog *backlog) { deferred = backlog; }

void put_backlog(const struct backlog *backlog) {
    if (backlog)
        put(backlog->data, backlog->size);
}

void put_number(uint64_t number) {
    unsigned char digits[NUMBER_BYTES];
    for (int place = 0; place < NUMBER_BYTES; place++)
        digits[place] = (unsigned char)(number >> 8 * place);
    put(digits, sizeof digits);
}

void put_bytes(struct bytes bytes) {
    put_number(bytes.size);
    put(bytes.data, bytes.size);
}

void end_reply(void) {
    flush_pending();
    set_lock(F_UNLCK);
}
