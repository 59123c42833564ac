/* A command's folder. Whatever the command left there is hostile: no link is ever followed. */
#include "supervisor.h"

#include <dirent.h>

enum { DEEPEST_REMOVAL = 32 };

int open_unlocking(int parent, const char *name, int flags) {
    flags |= O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC;
    int fd = openat(parent, name, flags);
    /* Root is never locked out, and so is never led to change a mode through a link. */
    if (fd < 0 && errno == EACCES && geteuid() != 0 && fchmodat(parent, name, 0700, 0) == 0)
        fd = openat(parent, name, flags);
    struct stat status;
    if (fd >= 0 && flags & O_DIRECTORY && fstat(fd, &status) == 0 && ~status.st_mode & 0700)
        fchmod(fd, 0700);
    return fd;
}

void hand_over(const struct job *job, int fd) {
    if (job->user != geteuid() && fchown(fd, job->user, job->user))
        fail("give a command its files");
}

/* Opens the folder that holds `*name`, and moves `*name` on to its last part. */
static int open_parent(const struct job *job, const char **name, bool create) {
    int folder = fcntl(job->folder_fd, F_DUPFD_CLOEXEC, 0);
    for (const char *slash; folder >= 0 && (slash = strchr(*name, '/')); *name = slash + 1) {
        char part[NAME_MAX + 1];
        snprintf(part, sizeof part, "%.*s", (int)(slash - *name), *name);
        bool created = create && mkdirat(folder, part, 0700) == 0;
        int inner = create && !created && errno != EEXIST
                        ? -1
                        : open_unlocking(folder, part, O_DIRECTORY);
        close(folder);
        folder = inner;
        if (created)
            hand_over(job, folder);
    }
    return folder;
}

static void place_file(const struct job *job, struct file file) {
    const char *name = file.name;
    int parent = open_parent(job, &name, true);
    int flags = O_WRONLY | O_CREAT | O_TRUNC | O_NOFOLLOW | O_CLOEXEC;
    int fd = parent < 0 ? -1 : openat(parent, name, flags, 0700);
    if (fd < 0 || !write_all(fd, file.content.data, file.content.size))
        fail("write a command's files");
    hand_over(job, fd);
    if (close(fd))
        fail("write a command's files");
    close(parent);
}

static int make_folder(const struct job *job, const char *name) {
    if (mkdirat(job->root_fd, name, 0700))
        fail("make a command's folder");
    return open_unlocking(job->root_fd, name, O_DIRECTORY);
}

void furnish_folder(struct job *job) {
    /* Others may pass through to the folder that is theirs, but not list or change this one. */
    fchmod(job->session->workspace_fd, 0711);
    snprintf(job->root, sizeof job->root, "%s/XXXXXX", job->session->workspace);
    if (!mkdtemp(job->root)) {
        job->root[0] = '\0';
        fail("make a command's folder");
    }
    job->root_fd = open_unlocking(AT_FDCWD, job->root, O_DIRECTORY);
    snprintf(job->folder, sizeof job->folder, "%s/" WORK_FOLDER, job->root);
    job->folder_fd = make_folder(job, WORK_FOLDER);
    for (size_t index = 0; index < job->request->file_count; index++)
        place_file(job, job->request->files[index]);
    if (asks_for(job->request, TURNS_VARIABLE))
        prepare_turns(job);
    int tmp = make_folder(job, TMP_FOLDER);
    hand_over(job, tmp);
    close(tmp);
    hand_over(job, job->folder_fd);
    hand_over(job, job->root_fd);
    measure_folder(job->root_fd, ".", &job->given);
}

void add_files(struct job *job) {
    for (size_t index = 0; index < job->request->file_count; index++) {
        place_file(job, job->request->files[index]);
        job->given.bytes += job->request->files[index].content.size;
        job->given.entries++;
    }
}

static void read_whole(int fd, size_t size, struct bytes *content) {
    *content = (struct bytes){resize(NULL, size), 0};
    for (ssize_t count = 1; count && content->size < size; content->size += (size_t)count)
        if ((count = read(fd, content->data + content->size, size - content->size)) < 0)
            fail("read a command's files");
}

bool fetch_file(const struct job *job, const char *name, struct bytes *content) {
    int parent = open_parent(job, &name, false);
    int fd = parent < 0 ? -1 : open_unlocking(parent, name, 0);
    struct stat status;
    /* The owner gives away a hard link to a file that the command itself could not read. */
    bool found = fd >= 0 && fstat(fd, &status) == 0 && S_ISREG(status.st_mode) &&
                 status.st_uid == job->user &&
                 (uint64_t)status.st_size <= job->given.bytes + job->request->limits.file_bytes;
    if (found)
        read_whole(fd, (size_t)status.st_size, content);
    close_once(&fd);
    close_once(&parent);
    return found;
}

/* Folders nested too deeply to recurse into are moved to the top, for a later pass.
 * Returns how many entries were removed or moved. */
static size_t empty_folder(int top, int folder, int depth) {
    static unsigned long moved;
    size_t progress = 0;
    DIR *listing = fdopendir(open_unlocking(folder, ".", O_DIRECTORY));
    for (struct dirent *entry; listing && (entry = readdir(listing));) {
        const char *name = entry->d_name;
        if (strcmp(name, ".") == 0 || strcmp(name, "..") == 0)
            continue;
        if (unlinkat(folder, name, 0) == 0) {
            progress++;
            continue;
        }
        int inner = open_unlocking(folder, name, O_DIRECTORY);
        if (inner < 0)
            continue;
        if (depth < DEEPEST_REMOVAL) {
            progress += empty_folder(top, inner, depth + 1);
            progress += unlinkat(folder, name, AT_REMOVEDIR) == 0;
        } else {
            char new_name[64];
            snprintf(new_name, sizeof new_name, "moved-%llu-%lu", (unsigned long long)now(),
                     moved++);
            progress += renameat(folder, name, top, new_name) == 0;
        }
        close(inner);
    }
    if (listing)
        closedir(listing);
    return progress;
}

void remove_tree(int parent, const char *name) {
    int top = open_unlocking(parent, name, O_DIRECTORY);
    if (top < 0) {
        unlinkat(parent, name, 0);
        return;
    }
    size_t progress;
    do
        progress = empty_folder(top, top, 0);
    while (unlinkat(parent, name, AT_REMOVEDIR) && progress);
    close(top);
}
