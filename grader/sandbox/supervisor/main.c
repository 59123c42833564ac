/* Usage: supervisor PRELOAD|- confined|unconfined private-disk|shared-disk PARENT [READABLE...] */
#include "supervisor.h"

#include <poll.h>
#include <sys/file.h>
#include <sys/statvfs.h>
#include <sys/wait.h>

enum { PRELOAD = 1, CONFINEMENT, DISK, PARENT, FIRST_READABLE };
enum { HIGHEST_INHERITED_FD = 255 };

static struct session this_session;
static int lifeline[2];

/* The commands that have started, and whose input is still to come. */
static struct standby {
    uint64_t id;
    int deliveries;
    struct standby *next;
} *standbys;

static void reset_inherited_state(int kept_fd) {
    for (int fd = STDERR_FILENO + 1; fd <= HIGHEST_INHERITED_FD; fd++)
        if (fd != kept_fd)
            close(fd);
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
    /* A signal meant for the harness must not keep us from cleaning up after it. */
    static const int ignored[] = {SIGPIPE, SIGHUP, SIGINT, SIGTERM, SIGXFSZ};
    for (size_t index = 0; index < COUNT_OF(ignored); index++)
        signal(ignored[index], SIG_IGN);
    umask(077);
}

static void close_session(void) {
    close_once(&lifeline[1]);
    /* Wardens end their own commands, as only they know which user's files to look for. */
    for (uint64_t deadline = now() + 2 * SECOND; now() < deadline;) {
        pid_t ended = waitpid(-1, NULL, WNOHANG);
        if (ended < 0)
            break;
        if (ended == 0)
            usleep(1000);
    }
    end_descendants();
    remove_tree(AT_FDCWD, this_session.workspace);
}

static void abandon_session(const char *message) {
    fprintf(stderr, "%s\n", message);
    close_session();
    _exit(1);
}

static void open_workspace(struct session *session, const char *parent) {
    snprintf(session->workspace, PATH_MAX, "%s/refgrader-session-XXXXXX", parent);
    if (chdir("/") || !mkdtemp(session->workspace))
        fail("make a folder to work in");
    on_failure = abandon_session;
    session->workspace_fd = open(session->workspace, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    /* The lock tells a later run that this folder is not one that a killed run left. */
    flock(session->workspace_fd, LOCK_SH);
    session->reply_lock = openat(session->workspace_fd, "lock", O_RDWR | O_CREAT | O_CLOEXEC, 0600);
    if (session->reply_lock < 0 || unlinkat(session->workspace_fd, "lock", 0))
        fail("write to the folder to work in");
#ifdef ST_NOEXEC
    struct statvfs disk;
    if (fstatvfs(session->workspace_fd, &disk) == 0 && disk.f_flag & ST_NOEXEC)
        fail_with("the temporary folder is mounted noexec, so nothing built there can run");
#endif
}

/* Takes the request over. */
static void start_warden(const struct session *session, struct request request) {
    int deliveries[2] = {-1, -1};
    if (request.stands_by)
        make_pipe(deliveries);
    pid_t warden = fork_patiently();
    if (warden == 0) {
        close(lifeline[1]);
        close_once(&deliveries[1]);
        run_warden(session, &request, deliveries[0]);
    }
    close_once(&deliveries[0]);
    if (request.stands_by) {
        struct standby *standby = resize(NULL, sizeof *standby);
        *standby = (struct standby){request.id, deliveries[1], standbys};
        standbys = standby;
    }
    release_request(&request);
}

static void reap_wardens(void) {
    for (int status; waitpid(-1, &status, WNOHANG) > 0;)
        if (status != 0)
            fail_with("the process that watched a command was killed");
}

static void deliver(struct request delivery) {
    struct standby **link = &standbys;
    while (*link && (*link)->id != delivery.id)
        link = &(*link)->next;
    struct standby *standby = *link;
    if (standby) {
        forward_delivery(&delivery, standby->deliveries);
        close(standby->deliveries);
        *link = standby->next;
        free(standby);
    }
    release_request(&delivery);
}

static void serve(const struct session *session) {
    struct pollfd events[] = {{STDIN_FILENO, POLLIN, 0}, {watch_for_exits(), POLLIN, 0}};
    for (;;) {
        if (poll(events, COUNT_OF(events), -1) < 0)
            continue;
        drain(events[1].fd);
        reap_wardens();
        if (!events[0].revents)
            continue;
        struct request request;
        enum message message = read_request(&request);
        if (message == END_OF_INPUT)
            return;
        if (message == DELIVERY)
            deliver(request);
        else
            start_warden(session, request);
    }
}

int main(int argc, char **argv) {
    if (argc < FIRST_READABLE)
        fail_with("this program is started by grader, and is of no use alone");
    struct session *session = &this_session;
    int preload = -1;
    if (strcmp(argv[PRELOAD], "-") != 0 && (preload = open(argv[PRELOAD], O_RDONLY)) < 0)
        fail("open the library that commands preload");
    reset_inherited_state(preload);
    adopt_orphans();
    make_pipe(lifeline);
    session->lifeline = lifeline[0];
    session->supervisor = getpid();
    session->private_disk = strcmp(argv[DISK], "private-disk") == 0;
    session->readable = argv + FIRST_READABLE;
    session->confined = strcmp(argv[CONFINEMENT], "unconfined") != 0;
    open_workspace(session, argv[PARENT]);
    if (preload >= 0)
        install_preload(session, preload);
    if (session->confined)
        session->protections = probe_protections(session);

    begin_reply(session);
    put_number(session->protections);
    end_reply();
    serve(session);
    close_session();
    return 0;
}
