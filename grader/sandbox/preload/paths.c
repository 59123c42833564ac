/* A private /tmp without a mount: paths in the public folders lead to the command's own. */
#include "preload.h"

static const char *const PUBLIC_FOLDERS[] = {"/tmp", "/var/tmp", "/dev/shm"};

/* No string function is called for an ordinary path, as a student's own may stand in for it. */
static bool is_under(const char *path, const char *folder) {
    while (*folder && *folder != ':' && *path == *folder)
        path++, folder++;
    return (!*folder || *folder == ':') && (!*path || *path == '/' || *path == ':');
}

/* The session's own folder and the tools may lie in a public folder too. */
static bool is_kept(const char *path, const char *settings) {
    for (const char *kept = strchr(settings, ':'); kept; kept = strchr(kept, ':')) {
        kept++;
        if (is_under(path, kept) || is_under(kept, path))
            return true;
    }
    return false;
}

const char *private_path(const char *path, char buffer[PATH_MAX]) {
    for (size_t index = 0; path && index < sizeof PUBLIC_FOLDERS / sizeof(char *); index++) {
        if (!is_under(path, PUBLIC_FOLDERS[index]))
            continue;
        const char *settings = getenv(PRIVATE_TMP_VARIABLE);
        const char *rest = path + strlen(PUBLIC_FOLDERS[index]);
        if (!settings || *rest == ':' || (*rest && is_kept(path, settings)))
            return path;
        int length = (int)strcspn(settings, ":");
        return snprintf(buffer, PATH_MAX, "%.*s%s", length, settings, rest) < PATH_MAX ? buffer : path;
    }
    return path;
}

/* On x86-64 and 64-bit Arm, six integers or pointers are passed in the same registers whatever
 * their types, and so is the result. One signature therefore serves all of these functions. */
#if defined __x86_64__ || defined __aarch64__
typedef const char *word;

#define FORWARD(name, ...)                                                                         \
    REPLACE(word, name, (word a, word b, word c, word d, word e, word f)) {                        \
        char one[PATH_MAX], other[PATH_MAX];                                                       \
        (void)other;                                                                               \
        return ORIGINAL(name)(__VA_ARGS__, e, f);                                                  \
    }
#define FIRST(name) FORWARD(name, private_path(a, one), b, c, d)
#define SECOND(name) FORWARD(name, a, private_path(b, one), c, d)
#define THIRD(name) FORWARD(name, a, b, private_path(c, one), d)
#define FIRST_AND_SECOND(name) FORWARD(name, private_path(a, one), private_path(b, other), c, d)
#define SECOND_AND_FOURTH(name) FORWARD(name, a, private_path(b, one), c, private_path(d, other))

FIRST(open) FIRST(open64) FIRST(__open_2) FIRST(__open64_2) FIRST(creat) FIRST(creat64)
FIRST(fopen) FIRST(fopen64) FIRST(freopen) FIRST(freopen64)
FIRST(stat) FIRST(stat64) FIRST(lstat) FIRST(lstat64) FIRST(statvfs) FIRST(statvfs64)
FIRST(access) FIRST(eaccess) FIRST(euidaccess) FIRST(readlink) FIRST(canonicalize_file_name)
FIRST(mkdir) FIRST(mkfifo) FIRST(rmdir) FIRST(unlink) FIRST(remove) FIRST(chdir)
FIRST(opendir) FIRST(scandir) FIRST(scandir64) FIRST(execv) FIRST(execve) FIRST(execvp)
SECOND(openat) SECOND(openat64) SECOND(__openat_2) SECOND(__openat64_2)
SECOND(fstatat) SECOND(fstatat64) SECOND(statx) SECOND(faccessat) SECOND(readlinkat)
SECOND(__xstat) SECOND(__xstat64) SECOND(__lxstat) SECOND(__lxstat64)
SECOND(mkdirat) SECOND(mkfifoat) SECOND(unlinkat)
THIRD(__fxstatat) THIRD(__fxstatat64)
FIRST_AND_SECOND(rename) FIRST_AND_SECOND(link) FIRST_AND_SECOND(symlink)
SECOND_AND_FOURTH(renameat) SECOND_AND_FOURTH(renameat2) SECOND_AND_FOURTH(linkat)

/* These fill in the last part of their template, which is copied back. */
#define TEMPLATE(name, returns_template)                                                           \
    REPLACE(word, name, (char *template, word b, word c)) {                                        \
        char buffer[PATH_MAX];                                                                     \
        char *path = (char *)private_path(template, buffer);                                       \
        word result = ORIGINAL(name)(path, b, c);                                                  \
        if (path != template)                                                                      \
            strcpy(strrchr(template, '/'), strrchr(path, '/'));                                    \
        return returns_template && result ? template : result;                                     \
    }
TEMPLATE(mkstemp, false) TEMPLATE(mkstemp64, false) TEMPLATE(mkostemp, false)
TEMPLATE(mkostemp64, false) TEMPLATE(mkstemps, false) TEMPLATE(mkstemps64, false)
TEMPLATE(mkdtemp, true)

/* The sandbox lets no mode but 0700 be set, and no time but through a descriptor. */
static mode_t allowed_mode(mode_t mode) {
    return mode & S_IXUSR && getenv(PRIVATE_TMP_VARIABLE) ? 0700 : mode;
}

REPLACE(int, chmod, (const char *path, mode_t mode)) {
    char buffer[PATH_MAX];
    return ORIGINAL(chmod)(private_path(path, buffer), allowed_mode(mode));
}

REPLACE(int, fchmodat, (int folder, const char *path, mode_t mode, int flags)) {
    char buffer[PATH_MAX];
    return ORIGINAL(fchmodat)(folder, private_path(path, buffer), allowed_mode(mode), flags);
}

REPLACE(int, utimensat, (int folder, const char *path, const struct timespec *times, int flags)) {
    if (!getenv(PRIVATE_TMP_VARIABLE))
        return ORIGINAL(utimensat)(folder, path, times, flags);
    int fd = openat(folder, path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    int result = fd < 0 ? -1 : futimens(fd, times);
    if (fd >= 0)
        close(fd);
    return result;
}

REPLACE(int, truncate, (const char *path, off_t size)) {
    int fd = open(path, O_WRONLY | O_CLOEXEC);
    int result = fd < 0 ? -1 : ftruncate(fd, size);
    if (fd >= 0)
        close(fd);
    return result;
}

REPLACE(int, truncate64, (const char *path, off_t size)) { return replaced_truncate(path, size); }

/* The C library builds the paths of the rest inside itself. */
REPLACE(FILE *, tmpfile, (void)) {
    char name[] = "/tmp/tmpfXXXXXX";
    int fd = mkstemp(name);
    return fd < 0 || unlink(name) ? NULL : fdopen(fd, "w+");
}

REPLACE(FILE *, tmpfile64, (void)) { return replaced_tmpfile(); }

static const char *shared_memory_path(const char *name, char buffer[PATH_MAX]) {
    snprintf(buffer, PATH_MAX, "/dev/shm/%s", name + strspn(name, "/"));
    return buffer;
}

REPLACE(int, shm_open, (const char *name, int flags, mode_t mode)) {
    char buffer[PATH_MAX];
    return open(shared_memory_path(name, buffer), flags | O_NOFOLLOW | O_CLOEXEC, mode);
}

REPLACE(int, shm_unlink, (const char *name)) {
    char buffer[PATH_MAX];
    return unlink(shared_memory_path(name, buffer));
}
#endif
