/* Which protections work here, and putting a command under them. */
#include "supervisor.h"

#ifdef __linux__
#include <grp.h>
#include <sys/fsuid.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <sys/wait.h>

enum { FIRST_LANDLOCK_WITH_SIGNALS = 6 };

/* Ids that distributions leave unassigned. The second range is for containers that map only
 * 65,536 of them. */
static const struct user_range {
    uid_t first, count;
} USER_RANGES[] = {{1900000000, 1000000}, {60706, 478}};
static const struct user_range *users;

/* A command's user is its own while its warden holds a socket of that name. The kernel frees the
 * name however the warden ends, and all runs of the harness on this machine see it. */
uid_t claim_user(void) {
    static int claim = -1;
    close_once(&claim);
    claim = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
    uint64_t start = now();
    for (uid_t attempt = 0; claim >= 0 && attempt < users->count; attempt++) {
        uid_t user = users->first + (uid_t)((start + attempt) % users->count);
        struct sockaddr_un address = {.sun_family = AF_UNIX};
        snprintf(address.sun_path + 1, sizeof address.sun_path - 1, "refgrader-user-%u", user);
        if (bind(claim, (struct sockaddr *)&address, sizeof address) == 0)
            return user;
    }
    fail("find an unused user id");
}

static bool become_user(uid_t user) {
    return !setgroups(0, NULL) && !setresgid(user, user, user) && !setresuid(user, user, user);
}

/* In a container, root may not look into another user's /proc entries except as that user. */
void look_as(uid_t user) {
    if (users) {
        setfsgid(user == geteuid() ? getegid() : user);
        setfsuid(user);
    }
}

static bool can_change_user(void) { return become_user(users->first + users->count - 1); }

static bool can_filter(void) { return restrict_system_calls(getppid(), getppid(), false) >= 0; }

static bool can_guard_signals(void) {
    /* Older kernels accept the filter but cannot let a held call go ahead. Its own signal, held
     * for the answer of a parent, shows whether this one can. */
    int requests = restrict_system_calls(getppid(), getppid(), true);
    pid_t child = requests < 0 ? -1 : fork();
    if (child == 0) {
        close(requests);
        _exit(kill(getpid(), 0) != 0);
    }
    if (child < 0)
        return false;
    answer_signal_request(requests);
    close(requests);
    int status;
    return waitpid(child, &status, 0) == child && status == 0;
}

static bool holds_in_a_child(bool (*trial)(void)) {
    pid_t child = fork_patiently();
    if (child == 0) {
        on_failure = NULL;
        _exit(prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) || !trial());
    }
    int status;
    return waitpid(child, &status, 0) == child && status == 0;
}

static void choose_user_range(const struct session *session) {
    for (users = USER_RANGES; users < USER_RANGES + COUNT_OF(USER_RANGES); users++)
        if (fchown(session->reply_lock, users->first, users->first) == 0 &&
            holds_in_a_child(can_change_user))
            return;
    fail_with("this is root without the right to change user, and student code never runs as root");
}

unsigned probe_protections(const struct session *session) {
    unsigned found = 0;
    if (geteuid() == 0) {
        choose_user_range(session);
        found |= OWN_USER;
    }
    if (landlock_version() > 0)
        found |= LANDLOCK;
    if (landlock_version() >= FIRST_LANDLOCK_WITH_SIGNALS)
        found |= LANDLOCK_SIGNALS;
    if (holds_in_a_child(can_filter))
        found |= SECCOMP;
    if (!(found & (OWN_USER | LANDLOCK_SIGNALS)) && holds_in_a_child(can_guard_signals))
        found |= SIGNAL_GUARD;
    return found;
}

int confine(const struct job *job) {
    unsigned protections = job->session->protections;
    if (protections && prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0))
        fail("forbid new privileges");
    if (protections & LANDLOCK)
        restrict_files(job);
    if (protections & OWN_USER && !become_user(job->user))
        fail("change user");
    if (!(protections & SECCOMP))
        return -1;
    bool guarded = protections & SIGNAL_GUARD;
    int requests = restrict_system_calls(job->session->supervisor, getppid(), guarded);
    if (requests < 0)
        fail("install the system call filter");
    return guarded ? requests : -1;
}

#else
unsigned probe_protections(const struct session *session) {
    (void)session;
    return 0;
}

uid_t claim_user(void) { return geteuid(); }

void look_as(uid_t user) { (void)user; }

int confine(const struct job *job) {
    (void)job;
    return -1;
}

void answer_signal_request(int requests) { (void)requests; }
#endif
