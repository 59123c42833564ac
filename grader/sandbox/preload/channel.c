/* A named Unix socket between a test runner and its workers, made of socket pairs alone.
 *
 * The sandbox refuses `socket`, `bind` and `connect`, so that nothing of the host can be reached.
 * Here a listener is one end of a pair. The other end, its entrance, is inherited by the
 * listener's descendants, and the socket's file says which descriptor that is. To connect is to
 * send one end of a new pair through the entrance.
 */
#include "preload.h"

#include <sys/socket.h>
#include <sys/un.h>

enum { FIRST_ENTRANCE = 960 };

struct entrance {
    long fd;
    ino_t inode;
};

struct parcel {
    char byte;
    struct iovec content;
    struct msghdr message;
    union {
        struct cmsghdr header;
        char space[CMSG_SPACE(sizeof(int))];
    } control;
};

static struct msghdr *prepare_parcel(struct parcel *parcel, int fd) {
    *parcel = (struct parcel){.content = {&parcel->byte, 1}};
    parcel->message.msg_iov = &parcel->content;
    parcel->message.msg_iovlen = 1;
    parcel->message.msg_control = &parcel->control;
    parcel->message.msg_controllen = sizeof parcel->control;
    parcel->control.header.cmsg_level = SOL_SOCKET;
    parcel->control.header.cmsg_type = SCM_RIGHTS;
    parcel->control.header.cmsg_len = CMSG_LEN(sizeof fd);
    memcpy(CMSG_DATA(&parcel->control.header), &fd, sizeof fd);
    return &parcel->message;
}

static bool is_confined(void) { return getenv(PRIVATE_TMP_VARIABLE) != NULL; }

static int refuse(int reason) {
    errno = reason;
    return -1;
}

static bool is_listener_or_entrance(int fd) {
    int type = 0;
    socklen_t size = sizeof type;
    return is_confined() && !getsockopt(fd, SOL_SOCKET, SO_TYPE, &type, &size) &&
           type == SOCK_SEQPACKET;
}

/* Makes `fd` one end of a new pair, with the flags that it had. Returns the other end. */
static int pair_up(int fd, int type) {
    int ends[2], flags = fcntl(fd, F_GETFD);
    if (flags < 0 || socketpair(AF_UNIX, type | SOCK_CLOEXEC, 0, ends))
        return -1;
    fcntl(ends[0], F_SETFL, fcntl(fd, F_GETFL));
    dup3(ends[0], fd, flags & FD_CLOEXEC ? O_CLOEXEC : 0);
    close(ends[0]);
    return ends[1];
}

static int open_socket_file(const struct sockaddr_un *address, socklen_t size, int flags) {
    char path[sizeof address->sun_path + 1];
    if (size <= sizeof address->sun_family || address->sun_family != AF_UNIX)
        return refuse(EINVAL);
    size -= sizeof address->sun_family;
    snprintf(path, sizeof path, "%.*s", (int)size, address->sun_path);
    return open(path, flags | O_NONBLOCK | O_CLOEXEC, 0600);
}

REPLACE(int, socket, (int domain, int type, int protocol)) {
    int ends[2];
    if (domain != AF_UNIX || !is_confined())
        return ORIGINAL(socket)(domain, type, protocol);
    if (socketpair(domain, type, protocol, ends))
        return -1;
    close(ends[1]);
    return ends[0];
}

REPLACE(int, bind, (int fd, const struct sockaddr_un *address, socklen_t size)) {
    if (!is_confined())
        return ORIGINAL(bind)(fd, address, size);
    int file = open_socket_file(address, size, O_WRONLY | O_CREAT | O_EXCL);
    if (file < 0)
        return refuse(errno == EEXIST ? EADDRINUSE : errno);
    int other = pair_up(fd, SOCK_SEQPACKET);
    struct entrance entrance = {fcntl(other, F_DUPFD, FIRST_ENTRANCE), 0};
    struct stat status;
    bool bound = fstat((int)entrance.fd, &status) == 0;
    entrance.inode = bound ? status.st_ino : 0;
    bound = bound && write(file, &entrance, sizeof entrance) > 0;
    close(other);
    close(file);
    return bound ? 0 : refuse(ENOBUFS);
}

REPLACE(int, listen, (int fd, int backlog)) {
    return is_listener_or_entrance(fd) ? 0 : ORIGINAL(listen)(fd, backlog);
}

REPLACE(int, connect, (int fd, const struct sockaddr_un *address, socklen_t size)) {
    if (!is_confined())
        return ORIGINAL(connect)(fd, address, size);
    int file = open_socket_file(address, size, O_RDONLY);
    if (file < 0)
        return -1;
    struct entrance entrance;
    struct stat status;
    bool inherited = read(file, &entrance, sizeof entrance) == sizeof entrance &&
                     fstat((int)entrance.fd, &status) == 0 && status.st_ino == entrance.inode;
    close(file);
    int other = inherited ? pair_up(fd, SOCK_STREAM) : -1;
    if (other < 0)
        return refuse(ECONNREFUSED);
    struct parcel parcel;
    bool sent = sendmsg((int)entrance.fd, prepare_parcel(&parcel, other), MSG_NOSIGNAL) > 0;
    close(other);
    return sent ? 0 : refuse(ECONNREFUSED);
}

REPLACE(int, accept4, (int fd, struct sockaddr *address, socklen_t *size, int flags)) {
    if (!is_listener_or_entrance(fd))
        return ORIGINAL(accept4)(fd, address, size, flags);
    struct parcel parcel;
    int accepted;
    if (recvmsg(fd, prepare_parcel(&parcel, -1), flags & SOCK_CLOEXEC ? MSG_CMSG_CLOEXEC : 0) < 0)
        return -1;
    memcpy(&accepted, CMSG_DATA(&parcel.control.header), sizeof accepted);
    if (accepted < 0)
        return refuse(ECONNABORTED);
    if (flags & SOCK_NONBLOCK)
        fcntl(accepted, F_SETFL, O_NONBLOCK);
    if (address)
        getpeername(accepted, address, size);
    return accepted;
}

REPLACE(int, accept, (int fd, struct sockaddr *address, socklen_t *size)) {
    return replaced_accept4(fd, address, size, 0);
}

/* Criterion closes every descriptor before it starts a worker. */
REPLACE(int, close, (int fd)) {
    return fd >= FIRST_ENTRANCE && is_listener_or_entrance(fd) ? 0 : ORIGINAL(close)(fd);
}
