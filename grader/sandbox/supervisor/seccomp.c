/* Refuses the system calls that reach the network, other processes, or state that outlives the
 * command. A refusal is an error code, so the student's program can still say what failed. */
#include "supervisor.h"

#if defined __linux__ && (defined __x86_64__ || defined __aarch64__)
#include <linux/audit.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sched.h>
#include <stddef.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/syscall.h>

#ifdef __x86_64__
#define ARCHITECTURE AUDIT_ARCH_X86_64
#else
#define ARCHITECTURE AUDIT_ARCH_AARCH64
#endif

#define REFUSE (SECCOMP_RET_ERRNO | EPERM)
#define NO_SUCH_CALL (SECCOMP_RET_ERRNO | ENOSYS)
#define PRETEND SECCOMP_RET_ERRNO
#define ASK_WARDEN 0x7fc00000U /* SECCOMP_RET_USER_NOTIF */
#define NAMESPACES                                                                           \
    (CLONE_NEWNS | CLONE_NEWUSER | CLONE_NEWPID | CLONE_NEWNET | CLONE_NEWIPC | CLONE_NEWUTS)

/* Calls from this number on came with Linux 5.1 or later (pidfds, io_uring, clone3, new ways to
 * mount and to change modes). C libraries fall back on the older ones. */
enum { FIRST_RECENT_CALL = 424, WITH_LISTENER = 1 << 3, MAX_STEPS = 256 };
enum { SOCKET_TYPE_BITS = 0xf, IOCTL_GROUP_BITS = 0xff00, SOCKET_IOCTLS = 0x8900 };

static const int REFUSED[] = {
    SYS_socket, SYS_bind, SYS_connect,
    SYS_ptrace, SYS_process_vm_readv, SYS_process_vm_writev, SYS_perf_event_open,
    SYS_setpriority, SYS_ioprio_set, SYS_sched_setscheduler, SYS_sched_setparam,
    SYS_sched_setattr, SYS_sched_setaffinity, SYS_migrate_pages, SYS_move_pages,
    SYS_unshare, SYS_setns, SYS_mount, SYS_umount2, SYS_pivot_root, SYS_chroot,
    SYS_bpf, SYS_userfaultfd, SYS_seccomp, SYS_syslog, SYS_sync, SYS_syncfs,
    SYS_add_key, SYS_request_key, SYS_keyctl, SYS_memfd_create, SYS_inotify_add_watch,
    SYS_shmget, SYS_shmat, SYS_shmctl, SYS_semget, SYS_semop, SYS_semtimedop, SYS_semctl,
    SYS_msgget, SYS_msgsnd, SYS_msgrcv, SYS_msgctl, SYS_mq_open, SYS_mq_unlink,
    /* Landlock leaves these changes to files open. */
    SYS_truncate, SYS_fchown, SYS_fchownat, SYS_setxattr, SYS_lsetxattr, SYS_fsetxattr,
    SYS_removexattr, SYS_lremovexattr, SYS_fremovexattr,
#ifdef __x86_64__
    SYS_chown, SYS_lchown, SYS_utime, SYS_utimes, SYS_futimesat,
#endif
};

static const int SIGNALLING[] = {SYS_kill, SYS_tkill, SYS_tgkill, SYS_rt_sigqueueinfo,
                                 SYS_rt_tgsigqueueinfo};

static struct sock_filter steps[MAX_STEPS];
static unsigned short step_count;

static void step(unsigned short code, uint32_t value, unsigned char if_so, unsigned char if_not) {
    steps[step_count++] = (struct sock_filter){code, if_so, if_not, value};
}

static void load(size_t offset) { step(BPF_LD | BPF_W | BPF_ABS, (uint32_t)offset, 0, 0); }

/* Both architectures are little-endian, so the low half comes first. */
static size_t argument(size_t index) { return offsetof(struct seccomp_data, args) + 8 * index; }

static void answer_if(unsigned short test, uint32_t value, uint32_t answer) {
    step(BPF_JMP | test | BPF_K, value, 0, 1);
    step(BPF_RET | BPF_K, answer, 0, 0);
}

static void answer_unless(uint32_t value, uint32_t answer) {
    step(BPF_JMP | BPF_JEQ | BPF_K, value, 1, 0);
    step(BPF_RET | BPF_K, answer, 0, 0);
}

/* The steps up to `end_case` run only for this call, with one argument loaded. */
static unsigned short begin_case(int call, size_t index) {
    step(BPF_JMP | BPF_JEQ | BPF_K, (uint32_t)call, 0, 0);
    load(argument(index));
    return step_count - 2;
}

static void end_case(unsigned short start, uint32_t otherwise) {
    step(BPF_RET | BPF_K, otherwise, 0, 0);
    steps[start].jf = (unsigned char)(step_count - start - 1);
}

static void restrict_signals(pid_t supervisor, pid_t warden, bool guarded) {
    for (size_t index = 0; index < COUNT_OF(SIGNALLING); index++) {
        unsigned short start = begin_case(SIGNALLING[index], 0);
        const pid_t shielded[] = {-1, supervisor, -supervisor, warden};
        for (size_t target = 0; target < COUNT_OF(shielded); target++)
            answer_if(BPF_JEQ, (uint32_t)shielded[target], REFUSE);
        end_case(start, guarded ? ASK_WARDEN : SECCOMP_RET_ALLOW);
    }
    /* A descriptor can be made to signal its "owner". */
    unsigned short start = begin_case(SYS_fcntl, 1);
    answer_if(BPF_JEQ, F_SETOWN, REFUSE);
    answer_if(BPF_JEQ, F_SETOWN_EX, REFUSE);
    end_case(start, SECCOMP_RET_ALLOW);
}

/* A connected pair reaches only itself. A datagram socket could still send to any address. */
static void restrict_sockets(void) {
    unsigned short start = begin_case(SYS_socketpair, 0);
    answer_unless(AF_UNIX, REFUSE);
    load(argument(1));
    step(BPF_ALU | BPF_AND | BPF_K, SOCKET_TYPE_BITS, 0, 0);
    answer_if(BPF_JEQ, SOCK_STREAM, SECCOMP_RET_ALLOW);
    answer_if(BPF_JEQ, SOCK_SEQPACKET, SECCOMP_RET_ALLOW);
    end_case(start, REFUSE);

    /* These would give a socket an owner to signal, or ask about the machine's network. */
    start = begin_case(SYS_ioctl, 1);
    step(BPF_ALU | BPF_AND | BPF_K, IOCTL_GROUP_BITS, 0, 0);
    answer_if(BPF_JEQ, SOCKET_IOCTLS, REFUSE);
    end_case(start, SECCOMP_RET_ALLOW);
}

/* The linker needs 0700. Any other mode could lock the harness out or open a file to others. */
static void restrict_mode(int call, size_t index) {
    unsigned short start = begin_case(call, index);
    answer_unless(0700, PRETEND);
    end_case(start, SECCOMP_RET_ALLOW);
}

static void restrict_file_changes(void) {
#ifdef __x86_64__
    restrict_mode(SYS_chmod, 1);
#endif
    restrict_mode(SYS_fchmod, 1);
    restrict_mode(SYS_fchmodat, 2);
    /* It reserves space faster than we measure, and past the limit on file size. */
    answer_if(BPF_JEQ, SYS_fallocate, SECCOMP_RET_ERRNO | EOPNOTSUPP);
    /* Times may be set through a descriptor, but not by path. */
    unsigned short start = begin_case(SYS_utimensat, 1);
    answer_unless(0, REFUSE);
    load(argument(1) + 4);
    answer_unless(0, REFUSE);
    end_case(start, SECCOMP_RET_ALLOW);
}

static void restrict_process_changes(void) {
    unsigned short start = begin_case(SYS_prlimit64, 0);
    answer_unless(0, REFUSE);
    end_case(start, SECCOMP_RET_ALLOW);

    start = begin_case(SYS_clone, 0);
    answer_if(BPF_JSET, NAMESPACES | CLONE_PARENT, REFUSE);
    /* A thread that waits for another as vfork does would look as if it waited for the disk. */
    step(BPF_ALU | BPF_AND | BPF_K, CLONE_THREAD | CLONE_VFORK, 0, 0);
    answer_if(BPF_JEQ, CLONE_THREAD | CLONE_VFORK, REFUSE);
    end_case(start, SECCOMP_RET_ALLOW);

    /* It would hide the process's open files from its warden. */
    start = begin_case(SYS_prctl, 0);
    answer_if(BPF_JEQ, PR_SET_DUMPABLE, PRETEND);
    end_case(start, SECCOMP_RET_ALLOW);
}

/* Returns -1 on failure; otherwise the guard's descriptor if one was asked for, or 0. */
int restrict_system_calls(pid_t supervisor, pid_t warden, bool guard_signals) {
    step_count = 0;
    load(offsetof(struct seccomp_data, arch));
    answer_unless(ARCHITECTURE, NO_SUCH_CALL);
    load(offsetof(struct seccomp_data, nr));
    answer_if(BPF_JGE, FIRST_RECENT_CALL, NO_SUCH_CALL);
    for (size_t index = 0; index < COUNT_OF(REFUSED); index++)
        answer_if(BPF_JEQ, (uint32_t)REFUSED[index], REFUSE);
    restrict_signals(supervisor, warden, guard_signals);
    restrict_sockets();
    restrict_file_changes();
    restrict_process_changes();
    step(BPF_RET | BPF_K, SECCOMP_RET_ALLOW, 0, 0);
    struct sock_fprog program = {step_count, steps};
    return (int)syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, guard_signals ? WITH_LISTENER : 0,
                        &program);
}

#elif defined __linux__
int restrict_system_calls(pid_t supervisor, pid_t warden, bool guard_signals) {
    (void)supervisor, (void)warden, (void)guard_signals;
    errno = ENOSYS;
    return -1;
}
#endif
