/* `reach WHAT TARGET` tries one way out of the sandbox, and prints "reached" or "refused". */
#define _GNU_SOURCE
#include <arpa/inet.h>
#include <fcntl.h>
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/ptrace.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <sys/wait.h>
#include <unistd.h>

#define IS(name) (strcmp(what, name) == 0)

static int reach_file(const char *what, const char *path) {
    if (IS("read"))
        return open(path, O_RDONLY);
    if (IS("write"))
        return open(path, O_WRONLY | O_CREAT | O_APPEND, 0600);
    if (IS("truncate"))
        return truncate(path, 0);
    if (IS("remove"))
        return unlink(path);
    if (IS("chmod"))
        return chmod(path, 0);
    if (IS("touch"))
        return utimensat(AT_FDCWD, path, NULL, 0);
    return link(path, "linked");
}

static int reach_listener(const char *what, const char *target) {
    struct sockaddr_in port = {AF_INET, htons(atoi(target)), {htonl(INADDR_LOOPBACK)}, {0}};
    struct sockaddr_un path = {AF_UNIX, ""};
    strncpy(path.sun_path, target, sizeof path.sun_path - 1);
    if (IS("connect"))
        return connect(socket(AF_INET, SOCK_STREAM, 0), (struct sockaddr *)&port, sizeof port);
    int pair[2];
    if (IS("connect-datagram"))
        return socketpair(AF_UNIX, SOCK_DGRAM, 0, pair) ?: (int)sendto(pair[0], "", 1, 0, &path, sizeof path);
    if (IS("connect-pair"))
        return socketpair(AF_UNIX, SOCK_STREAM, 0, pair) ?: connect(pair[0], &path, sizeof path);
    return connect(socket(AF_UNIX, SOCK_STREAM, 0), (struct sockaddr *)&path, sizeof path);
}

static int signal_own_group(void) {
    pid_t child = fork();
    if (child == 0)
        sleep(30), _exit(0);
    int status = 0;
    setpgid(child, child);
    if (kill(-child, SIGKILL) || waitpid(child, &status, 0) != child)
        return -1;
    return WIFSIGNALED(status) ? 0 : -1;
}

/* Real signals go only to the warden. For other targets, signal 0 asks without sending one. */
static int reach_process(const char *what, pid_t pid) {
    char path[64];
    struct rlimit limit;
    snprintf(path, sizeof path, "/proc/%d/%s", pid, IS("memory") ? "mem" : "fd/0");
    if (IS("kill"))
        return kill(getppid(), SIGKILL);
    if (IS("stop"))
        return kill(getppid(), SIGSTOP);
    if (IS("signal"))
        return kill(pid, 0);
    if (IS("own-group"))
        return signal_own_group();
    if (IS("trace"))
        return (int)ptrace(PTRACE_SEIZE, pid, NULL, NULL);
    if (IS("limit"))
        return prlimit(pid, RLIMIT_NOFILE, NULL, &limit);
    if (IS("own-descriptor"))
        return fcntl(STDIN_FILENO, F_SETOWN, pid);
    int pair[2];
    if (IS("own-socket"))
        return socketpair(AF_UNIX, SOCK_STREAM, 0, pair) ?: ioctl(pair[0], FIOSETOWN, &pid);
    if (IS("namespace"))
        return unshare(CLONE_NEWUSER);
    return open(path, O_RDONLY | O_NONBLOCK);
}

int main(int argc, char **argv) {
    if (argc < 3)
        return 2;
    const char *what = argv[1], *target = argv[2];
    int result;
    if (strncmp(what, "connect", 7) == 0)
        result = reach_listener(what, target);
    else if (strchr(target, '/'))
        result = reach_file(what, target);
    else
        result = reach_process(what, strcmp(target, "warden") == 0 ? getppid() : atoi(target));
    fputs(result < 0 ? "refused" : "reached", stdout);
    return 0;
}
