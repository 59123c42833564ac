/* The main process of a sandbox session. It runs commands for the harness and says how they ended.
 *
 *     harness --stdin/stdout--> supervisor          reads requests; never runs student code
 *                                 `- warden         feeds, measures and ends one command at a time
 *                                      `- command   confined, with all that it starts
 *
 * A warden adopts its command's orphans, so no process gets away by changing group or session.
 * When stdin closes, because the harness is done or was killed, everything is ended and removed.
 *
 * The commands of a series come in one message and run one after another under one warden, each
 * with a folder and a confinement of its own. Their replies go back together.
 */
#ifndef SUPERVISOR_H
#define SUPERVISOR_H

#define _GNU_SOURCE
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/types.h>
#include <unistd.h>

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))
#define MEGABYTE (UINT64_C(1) << 20)
#define SECOND UINT64_C(1000000) /* all times are in microseconds */
/* What a command's root holds. */
#define WORK_FOLDER "work"
#define TMP_FOLDER "tmp"
#define TURNS_FILE "turns"
#define TURNS_VARIABLE "GRADER_TURNS"

/* These two enums are mirrored in wire.py. */
enum protection {
    OWN_USER = 1,
    LANDLOCK = 2,
    LANDLOCK_SIGNALS = 4,
    SECCOMP = 8,
    SIGNAL_GUARD = 16,
};

enum ending {
    EXITED,
    SIGNALED,
    TIMED_OUT,
    STALLED,
    OUT_OF_MEMORY,
    OUTPUT_LIMIT,
    PROCESS_LIMIT,
    NOT_FOUND,
    MACHINE_FAULT,
    RUNNING,
};

struct session {
    char workspace[PATH_MAX];
    int workspace_fd;
    char preload[PATH_MAX + 16]; /* the library that commands get, or empty */
    bool confined;
    bool private_disk; /* the workspace is on a file system that nothing else uses */
    char **readable;   /* what Landlock lets a command read; ends with NULL */
    unsigned protections;
    pid_t supervisor;
    int lifeline;   /* a pipe that closes when the session ends */
    int reply_lock; /* a file that wardens lock while they write to stdout */
};

struct bytes {
    char *data;
    size_t size;
};

struct limits {
    uint64_t cpu_time, idle_time, wall_time, memory_bytes, output_bytes, file_bytes, processes;
};

struct file {
    char *name;
    struct bytes content;
};

/* The replies that a series holds back. */
struct backlog {
    size_t size;
    char data[MEGABYTE];
};

struct request {
    uint64_t id;
    struct limits limits;
    char **argv, **environment, **collect; /* each ends with NULL */
    struct file *files;
    size_t file_count;
    struct bytes input;
    bool hold_input;
    bool stands_by;          /* it starts now, and more files and its input come later */
    struct bytes successors; /* the rest of its series, not yet parsed */
    struct backlog *backlog; /* NULL outside a series */
    struct bytes frame;      /* holds the text that the members above point to */
};

struct disk_use {
    uint64_t bytes, entries;
};

/* One command, as its warden knows it. */
struct job {
    const struct session *session;
    const struct request *request;
    char root[PATH_MAX + 16];   /* all that it may write */
    char folder[PATH_MAX + 32]; /* where it starts */
    int root_fd, folder_fd;
    int turns_fd;          /* -1 unless its forks take turns */
    uint32_t *turns;       /* that file, mapped once a turn is served */
    struct disk_use given; /* what the root held at the start */
    uid_t user;
    pid_t leader;
    int pipes[3]; /* our ends of its stdin, stdout and stderr, or -1 once closed */
    int held_input; /* a spare write end that keeps its stdin from ending, or -1 */
    int signal_requests;
    struct bytes printed[2];
    enum ending ending;
    int wait_status;
    uint64_t cpu_time;
    uint64_t peak_memory; /* of the series so far: the kernel keeps one figure for all children */
};

struct process {
    pid_t pid, group;
    uint64_t own_cpu_time;
};

/* All descendants of the calling process, at about one moment. */
struct census {
    struct process *processes;
    size_t count;
    uint64_t tasks, memory_bytes, cpu_time, kernel_time;
    bool runnable;
};

struct turns {
    uint32_t issued, served;
};

/* system.c */
extern void (*on_failure)(const char *message);
_Noreturn void fail(const char *action); /* "could not ACTION: what errno says" */
_Noreturn void fail_with(const char *message);
void *resize(void *block, size_t size);
uint64_t now(void);
void make_pipe(int ends[2]);
void close_once(int *fd);
bool write_all(int fd, const void *data, size_t size);
bool read_text(const char *path, char *text, size_t size);
uint64_t number_after(const char *text, const char *label);
pid_t fork_patiently(void);
int watch_for_exits(void); /* a pipe that becomes readable when a child ends */
void drain(int fd);

/* wire.c */
enum message { END_OF_INPUT, COMMAND, DELIVERY };
/* Of a delivery, only `id` and `frame` are filled in. */
enum message read_request(struct request *request);
void advance_series(struct request *request);
uint64_t next_memory_limit(const struct request *request);
void release_request(struct request *request);
void forward_delivery(const struct request *delivery, int fd);
bool read_delivery(int fd, struct request *request); /* replaces its files and its input */
void defer_reply(struct backlog *backlog); /* until it is called with NULL */
void put_backlog(const struct backlog *backlog);
void begin_reply(const struct session *session);
void put_number(uint64_t number);
void put_bytes(struct bytes bytes);
void end_reply(void);

/* warden.c, launch.c, watch.c */
/* `deliveries` is -1 unless the command stands by. */
_Noreturn void run_warden(const struct session *session, struct request *request, int deliveries);
bool launch(struct job *job); /* false if the program could not be started */
bool watch(struct job *job, int exits); /* false if the session ended first */

/* environment.c */
void install_preload(struct session *session, int source);
bool asks_for(const struct request *request, const char *variable);
void set_environment(const struct job *job);

/* turns.c */
void prepare_turns(struct job *job);
struct turns read_turns(const struct job *job);
void serve_turn(struct job *job);
void release_turns(struct job *job);

/* census.c, and census_linux.c or census_macos.c */
void adopt_orphans(void);
void take_census(struct census *census);
void add_to_census(struct census *census, struct process process);
void end_descendants(void);
bool is_descendant(pid_t pid); /* Linux only */

/* folder.c */
void furnish_folder(struct job *job);
void add_files(struct job *job);
void hand_over(const struct job *job, int fd);
bool fetch_file(const struct job *job, const char *name, struct bytes *content);
int open_unlocking(int parent, const char *name, int flags);
void remove_tree(int parent, const char *name);

/* disk.c */
void measure_folder(int parent, const char *name, struct disk_use *use);
bool wrote_too_much(const struct job *job, const struct census *census);
bool private_disk_is_crowded(const struct session *session);
void require_free_space(const struct session *session);
void remove_strays(const struct job *job);

/* confine.c, which uses the three files after it on Linux */
unsigned probe_protections(const struct session *session);
uid_t claim_user(void);
int confine(const struct job *job); /* the descriptor of the signal guard, or -1 */
void look_as(uid_t user);

/* landlock.c, seccomp.c, signal_guard.c */
int landlock_version(void);
void restrict_files(const struct job *job);
int restrict_system_calls(pid_t supervisor, pid_t warden, bool guard_signals);
void answer_signal_request(int requests);

#endif
