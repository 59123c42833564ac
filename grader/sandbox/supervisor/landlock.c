/* Lets a command read the toolchain, use its own folder, and touch no other file. */
#include "supervisor.h"

#ifdef __linux__
#include <sys/syscall.h>

/* Spelled out, because the kernel is often newer than the headers that we are built with. */
enum { CREATE_RULESET = 444, ADD_RULE = 445, RESTRICT_SELF = 446 };
enum { ASK_VERSION = 1, PATH_BENEATH = 1, SCOPE_SOCKETS_AND_SIGNALS = 3 };
enum {
    MAY_EXECUTE = 1 << 0,
    MAY_WRITE = 1 << 1,
    MAY_READ = 1 << 2,
    MAY_LIST = 1 << 3,
    ALL_OF_VERSION_1 = (1 << 13) - 1,
    MAY_MOVE = 1 << 13,
    MAY_TRUNCATE = 1 << 14,
    ALL_OF_A_FILE = MAY_EXECUTE | MAY_WRITE | MAY_READ | MAY_TRUNCATE,
};

struct ruleset {
    uint64_t files, network, scopes;
};

struct __attribute__((packed)) rule {
    uint64_t allowed;
    int32_t fd;
};

static const char *const DEVICES[] = {"/dev/null", "/dev/zero", "/dev/full", "/dev/random",
                                      "/dev/urandom"};

int landlock_version(void) { return (int)syscall(CREATE_RULESET, NULL, 0, ASK_VERSION); }

static void allow(int ruleset, const char *path, uint64_t rights) {
    struct rule rule = {rights, open(path, O_PATH | O_CLOEXEC)};
    struct stat status;
    if (rule.fd < 0)
        return;
    if (fstat(rule.fd, &status) == 0 && !S_ISDIR(status.st_mode))
        rule.allowed &= ALL_OF_A_FILE;
    if (syscall(ADD_RULE, ruleset, PATH_BENEATH, &rule, 0))
        fail("add a Landlock rule");
    close(rule.fd);
}

void restrict_files(const struct job *job) {
    int version = landlock_version();
    struct ruleset handled = {
        .files = ALL_OF_VERSION_1 | (version > 1 ? MAY_MOVE : 0) | (version > 2 ? MAY_TRUNCATE : 0),
        .scopes = job->session->protections & LANDLOCK_SIGNALS ? SCOPE_SOCKETS_AND_SIGNALS : 0,
    };
    int ruleset = (int)syscall(CREATE_RULESET, &handled, sizeof handled, 0);
    if (ruleset < 0)
        fail("make a Landlock ruleset");
    for (char **path = job->session->readable; *path; path++)
        allow(ruleset, *path, MAY_EXECUTE | MAY_READ | MAY_LIST);
    for (size_t index = 0; index < COUNT_OF(DEVICES); index++)
        allow(ruleset, DEVICES[index], MAY_READ | MAY_WRITE);
    /* Landlock itself shuts the memory, environment and descriptors of other processes. */
    allow(ruleset, "/proc", MAY_READ | MAY_LIST);
    allow(ruleset, job->session->preload, MAY_EXECUTE | MAY_READ);
    allow(ruleset, job->root, handled.files);
    if (syscall(RESTRICT_SELF, ruleset, 0))
        fail("apply Landlock");
    close(ruleset);
}
#endif
