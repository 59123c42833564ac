/* The life of a command: its folder, its run, the verdict on its ending, and the reply. */
#include "supervisor.h"

#include <poll.h>
#include <sys/wait.h>

/* More than the numbers of a reply take, or those of one of its files. */
enum { REPLY_OVERHEAD_BYTES = 64 };

static struct job this_job;

static void clear_away(struct job *job) {
    end_descendants();
    if (job->root[0])
        remove_tree(AT_FDCWD, job->root);
    remove_strays(job);
}

/* After a limit, the harness may want other limits for the rest. */
static bool series_goes_on(const struct job *job, const struct file *files, size_t file_count) {
    const struct request *request = job->request;
    if (!request->successors.size || (job->ending != EXITED && job->ending != SIGNALED))
        return false;
    /* An earlier peak must be too low to bear on the next command's ending. */
    if (job->peak_memory > next_memory_limit(request) / 2)
        return false;
    size_t size = REPLY_OVERHEAD_BYTES + job->printed[0].size + job->printed[1].size;
    for (size_t index = 0; index < file_count; index++)
        size += REPLY_OVERHEAD_BYTES + strlen(files[index].name) + files[index].content.size;
    return size <= sizeof request->backlog->data - request->backlog->size;
}

/* Returns whether the series goes on. */
static bool reply(const struct job *job, const struct file *files, size_t file_count) {
    int status = job->wait_status;
    bool goes_on = series_goes_on(job, files, file_count);
    if (goes_on) {
        defer_reply(job->request->backlog);
    } else {
        begin_reply(job->session);
        put_backlog(job->request->backlog);
    }
    put_number(job->request->id);
    put_number(job->ending);
    put_number((uint64_t)(WIFSIGNALED(status) ? WTERMSIG(status) : WEXITSTATUS(status)));
    put_number(job->cpu_time);
    put_bytes(job->printed[0]);
    put_bytes(job->printed[1]);
    put_number(file_count);
    for (size_t index = 0; index < file_count; index++) {
        put_bytes((struct bytes){files[index].name, strlen(files[index].name)});
        put_bytes(files[index].content);
    }
    put_number(goes_on);
    if (goes_on)
        defer_reply(NULL);
    else
        end_reply();
    return goes_on;
}

static void reply_with_fault(const char *message) {
    struct job *job = &this_job;
    clear_away(job);
    /* Only this submission's own commands can have filled a private disk. */
    bool own_doing = private_disk_is_crowded(job->session);
    job->ending = own_doing ? OUTPUT_LIMIT : MACHINE_FAULT;
    job->printed[0].size = 0;
    job->printed[1] = (struct bytes){(char *)message, strlen(message)};
    reply(job, NULL, 0);
    _exit(0);
}

static uint64_t kills_for_memory(void) {
    static char text[16384];
    return read_text("/proc/vmstat", text, sizeof text) ? number_after(text, "\noom_kill ") : 0;
}

/* A limit counts even when the command ended before a sample could show it: otherwise the
 * verdict would depend on when the warden happened to be scheduled. */
static enum ending judge_ending(const struct job *job, uint64_t earlier_kills) {
    const struct limits *limits = &job->request->limits;
    int signal_number = WIFSIGNALED(job->wait_status) ? WTERMSIG(job->wait_status) : 0;
    if (job->peak_memory > limits->memory_bytes && job->ending != PROCESS_LIMIT)
        return OUT_OF_MEMORY;
    if (job->ending != RUNNING)
        return job->ending;
    if (signal_number == SIGXFSZ || wrote_too_much(job, &(struct census){0}))
        return OUTPUT_LIMIT;
    if (job->cpu_time > limits->cpu_time)
        return TIMED_OUT;
    if (signal_number == SIGKILL && kills_for_memory() > earlier_kills) {
        if (job->peak_memory > limits->memory_bytes / 2)
            return OUT_OF_MEMORY;
        fail_with("the machine ran out of memory");
    }
    require_free_space(job->session);
    return signal_number ? SIGNALED : EXITED;
}

static size_t collect_files(const struct job *job, struct file **files) {
    size_t count = 0;
    for (char **name = job->request->collect; *name; name++) {
        *files = resize(*files, (count + 1) * sizeof **files);
        (*files)[count].name = *name;
        count += fetch_file(job, *name, &(*files)[count].content);
    }
    return count;
}

/* The command is one of our own until then, so it needs no watching. False if the session ends. */
static bool await_delivery(struct job *job, struct request *request, int deliveries) {
    struct pollfd events[] = {{deliveries, POLLIN, 0}, {job->session->lifeline, POLLIN, 0}};
    while (poll(events, COUNT_OF(events), -1) < 0) {
    }
    if (events[1].revents || !read_delivery(deliveries, request))
        return false;
    add_files(job);
    return true;
}

static void prepare_job(struct job *job, const struct session *session,
                        const struct request *request) {
    *job = (struct job){.session = session, .request = request, .ending = RUNNING};
    job->turns_fd = job->held_input = job->signal_requests = -1;
    job->user = geteuid();
    if (session->protections & OWN_USER)
        job->user = claim_user();
    furnish_folder(job);
}

static void release_job(struct job *job, struct file *files, size_t file_count) {
    int *descriptors[] = {&job->root_fd,  &job->folder_fd,  &job->pipes[0],       &job->pipes[1],
                          &job->pipes[2], &job->held_input, &job->signal_requests};
    for (size_t index = 0; index < COUNT_OF(descriptors); index++)
        close_once(descriptors[index]);
    release_turns(job);
    free(job->printed[0].data);
    free(job->printed[1].data);
    for (size_t index = 0; index < file_count; index++)
        free(files[index].content.data);
    free(files);
}

static _Noreturn void leave_with_session(struct job *job) {
    clear_away(job);
    unlink(job->session->preload);
    /* The supervisor may be dead. This works only for the last warden, when all is empty. */
    rmdir(job->session->workspace);
    _exit(0);
}

void run_warden(const struct session *session, struct request *request, int deliveries) {
    struct job *job = &this_job;
    *job = (struct job){.session = session, .request = request, .user = geteuid()};
    on_failure = reply_with_fault;
    adopt_orphans();
    int exits = watch_for_exits();
    uint64_t earlier_kills = kills_for_memory();
    for (;; advance_series(request)) {
        prepare_job(job, session, request);
        if (!launch(job))
            job->ending = NOT_FOUND;
        else if ((deliveries < 0 || await_delivery(job, request, deliveries)) && watch(job, exits))
            job->ending = judge_ending(job, earlier_kills);
        else
            leave_with_session(job);
        struct file *files = NULL;
        size_t file_count = job->ending == OUTPUT_LIMIT ? 0 : collect_files(job, &files);
        clear_away(job);
        if (!reply(job, files, file_count))
            _exit(0);
        release_job(job, files, file_count);
    }
}
