/* Starting a command in surroundings that are the same on every machine. */
#include "supervisor.h"

#include <sys/resource.h>
#include <sys/socket.h>
#ifdef __linux__
#include <sys/prctl.h>
#endif

#define STACK_BYTES (8 * MEGABYTE)
#define COMPILER_STACK_BYTES (64 * MEGABYTE) /* what gcc raises its own limit to */
enum { OPEN_FILES = 1024, PIPE_BYTES = 1 << 20, SPARE_CPU_SECONDS = 5 };

/* The child reports up to the moment of exec, which closes the channel. */
struct report {
    enum { GUARD_ATTACHED, NO_PROGRAM, SETUP_FAILED } kind;
    char message[256];
};

union descriptor_space {
    struct cmsghdr header;
    char space[64];
};

static int report_channel;

static void send_report(struct report report, int descriptor) {
    union descriptor_space control = {.space = {0}};
    struct iovec content = {&report, sizeof report};
    struct msghdr message = {.msg_iov = &content, .msg_iovlen = 1};
    if (descriptor >= 0) {
        control.header.cmsg_level = SOL_SOCKET;
        control.header.cmsg_type = SCM_RIGHTS;
        control.header.cmsg_len = CMSG_LEN(sizeof descriptor);
        memcpy(CMSG_DATA(&control.header), &descriptor, sizeof descriptor);
        message.msg_control = &control;
        message.msg_controllen = CMSG_SPACE(sizeof descriptor);
    }
    if (sendmsg(report_channel, &message, 0) < 0)
        _exit(1);
}

static bool receive_report(int channel, struct report *report, int *descriptor) {
    union descriptor_space control = {.space = {0}};
    struct iovec content = {report, sizeof *report};
    struct msghdr message = {.msg_iov = &content, .msg_iovlen = 1};
    message.msg_control = &control;
    message.msg_controllen = sizeof control;
    if (recvmsg(channel, &message, MSG_WAITALL) != sizeof *report)
        return false;
    if (message.msg_controllen > 0)
        memcpy(descriptor, CMSG_DATA(&control.header), sizeof *descriptor);
    return true;
}

static void report_failure(const char *message) {
    struct report report = {.kind = SETUP_FAILED};
    snprintf(report.message, sizeof report.message, "%s", message);
    send_report(report, -1);
    _exit(1);
}

/* Where the hard limit is lower and cannot be raised, that is the limit. */
static rlim_t set_limit(int resource, rlim_t soft, rlim_t hard) {
    struct rlimit limit = {soft, hard};
    if (setrlimit(resource, &limit) == 0)
        return soft;
    getrlimit(resource, &limit);
    limit.rlim_cur = soft < limit.rlim_max ? soft : limit.rlim_max;
    setrlimit(resource, &limit);
    return limit.rlim_cur;
}

static void set_limits(const struct job *job) {
    const struct limits *limits = &job->request->limits;
    if (set_limit(RLIMIT_STACK, STACK_BYTES, COMPILER_STACK_BYTES) < STACK_BYTES)
        fail_with("the hard limit on the stack (ulimit -Hs) is below 8 MB");
    if (set_limit(RLIMIT_FSIZE, limits->file_bytes + 1, limits->file_bytes + 1) <=
        limits->file_bytes)
        fail_with("the hard limit on file size (ulimit -Hf) is too low");
    /* valgrind cannot start under the huge limit of some containers. */
    set_limit(RLIMIT_NOFILE, OPEN_FILES, OPEN_FILES);
    if (set_limit(RLIMIT_AS, RLIM_INFINITY, RLIM_INFINITY) < limits->memory_bytes ||
        set_limit(RLIMIT_DATA, RLIM_INFINITY, RLIM_INFINITY) < limits->memory_bytes)
        fail_with("the hard limit on memory (ulimit -Hv or -Hd) is below what a command may use");
    /* With a limit of 0, Linux still starts a crash reporter. With 1 it does not. */
    set_limit(RLIMIT_CORE, 1, 1);
    /* This one only matters if the warden is killed. */
    rlim_t seconds = 2 * limits->cpu_time / SECOND + SPARE_CPU_SECONDS;
    set_limit(RLIMIT_CPU, seconds, seconds);
#ifdef __linux__
    /* The warden enforces the real limit. This one bounds a burst between two of its samples.
     * It counts all tasks of the user, which cannot be more than those of the machine. */
    char load[128];
    rlim_t tasks = 2 * limits->processes + 64;
    if (!(job->session->protections & OWN_USER) && read_text("/proc/loadavg", load, sizeof load))
        tasks += number_after(load, "/") + 1024;
    set_limit(RLIMIT_NPROC, tasks, tasks);
#endif
}

/* When the machine runs out of memory, a command should die, not the harness. */
static void volunteer_for_oom_killer(void) {
#ifdef __linux__
    prctl(PR_SET_DUMPABLE, 1);
    int fd = open("/proc/self/oom_score_adj", O_WRONLY | O_CLOEXEC);
    if (fd >= 0)
        write_all(fd, "1000", 4);
#endif
}

static _Noreturn void become_command(const struct job *job, const int streams[3]) {
    on_failure = report_failure;
    for (int number = 1; number < NSIG; number++)
        signal(number, SIG_DFL);
    for (int stream = 0; stream < 3; stream++)
        if (dup2(streams[stream], stream) < 0)
            fail("connect a command's streams");
    if (setsid() < 0 || chdir(job->folder))
        fail("enter a command's folder");
    set_environment(job);
    volunteer_for_oom_killer();
    set_limits(job);
    int guard = confine(job);
    if (guard >= 0)
        send_report((struct report){.kind = GUARD_ATTACHED}, guard);
#ifdef __linux__
    prctl(PR_SET_PDEATHSIG, SIGKILL);
#endif
    execvp(job->request->argv[0], job->request->argv);
    if (errno != ENOENT && errno != EACCES && errno != ENOEXEC && errno != ENOTDIR)
        fail("start a command");
    send_report((struct report){.kind = NO_PROGRAM}, -1);
    _exit(1);
}

static void connect_streams(struct job *job, int theirs[3]) {
    for (int stream = 0; stream < 3; stream++) {
        int ends[2];
        make_pipe(ends);
        theirs[stream] = ends[stream != STDIN_FILENO];
        job->pipes[stream] = ends[stream == STDIN_FILENO];
        fcntl(job->pipes[stream], F_SETFL, O_NONBLOCK);
        /* Only a pipe's owner may open it again as /dev/stdout. */
        if (job->user != geteuid() && fchown(ends[0], job->user, job->user))
            fail("give a command its streams");
#ifdef F_SETPIPE_SZ
        if (stream != STDERR_FILENO && job->request->input.size > PIPE_BYTES)
            fcntl(ends[0], F_SETPIPE_SZ, PIPE_BYTES);
#endif
    }
}

bool launch(struct job *job) {
    int streams[3], channel[2];
    connect_streams(job, streams);
    if (socketpair(AF_UNIX, SOCK_STREAM, 0, channel))
        fail("make a socket pair");
    fcntl(channel[0], F_SETFD, FD_CLOEXEC);
    fcntl(channel[1], F_SETFD, FD_CLOEXEC);
    report_channel = channel[1];
    job->leader = fork_patiently();
    if (job->leader == 0)
        become_command(job, streams);
    for (int stream = 0; stream < 3; stream++)
        close(streams[stream]);
    close(channel[1]);

    bool found = true;
    for (struct report report; receive_report(channel[0], &report, &job->signal_requests);) {
        if (report.kind == SETUP_FAILED)
            fail_with(report.message);
        found &= report.kind != NO_PROGRAM;
    }
    close(channel[0]);
    return found;
}
