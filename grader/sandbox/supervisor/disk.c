/* How much a command has written, and whether a lack of space is its doing or the machine's. */
#include "supervisor.h"

#include <dirent.h>
#include <sys/statvfs.h>

enum { MAX_NEW_ENTRIES = 4096, MAX_MEASURED_ENTRIES = 65536, DEEPEST_FOLDER = 64 };
enum { LEAST_FREE_ENTRIES = 64, PRIVATE_DISK_ENTRIES = 65536 };
#define LEAST_FREE_BYTES (16 * MEGABYTE)
#define PRIVATE_DISK_BYTES (512 * MEGABYTE) /* half of the size that the harness gives it */

/* Without Landlock, any user may write here. */
static const char *const PUBLIC_FOLDERS[] = {"/tmp", "/var/tmp", "/dev/shm", "/run/lock"};

static void measure_entry(int parent, const char *name, struct disk_use *use, int depth) {
    struct stat status;
    if (fstatat(parent, name, &status, AT_SYMLINK_NOFOLLOW))
        return;
    use->entries += depth > DEEPEST_FOLDER ? MAX_MEASURED_ENTRIES : 1;
    if (S_ISREG(status.st_mode))
        use->bytes += (uint64_t)status.st_size;
    if (!S_ISDIR(status.st_mode))
        return;
    int folder = open_unlocking(parent, name, O_DIRECTORY);
    DIR *listing = folder < 0 ? NULL : fdopendir(folder);
    if (!listing)
        return;
    for (struct dirent *entry; use->entries < MAX_MEASURED_ENTRIES && (entry = readdir(listing));)
        if (strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0)
            measure_entry(folder, entry->d_name, use, depth + 1);
    closedir(listing);
}

void measure_folder(int parent, const char *name, struct disk_use *use) {
    measure_entry(parent, name, use, 0);
}

/* Measures what the command's user owns in public folders or, without `use`, removes it. */
static void visit_strays(const struct job *job, struct disk_use *use) {
    if (job->user == geteuid() || job->session->protections & LANDLOCK)
        return;
    for (size_t index = 0; index < COUNT_OF(PUBLIC_FOLDERS); index++) {
        DIR *listing = opendir(PUBLIC_FOLDERS[index]);
        for (struct dirent *entry; listing && (entry = readdir(listing));) {
            struct stat status;
            if (fstatat(dirfd(listing), entry->d_name, &status, AT_SYMLINK_NOFOLLOW) ||
                status.st_uid != job->user)
                continue;
            if (use)
                measure_folder(dirfd(listing), entry->d_name, use);
            else
                remove_tree(dirfd(listing), entry->d_name);
        }
        if (listing)
            closedir(listing);
    }
}

void remove_strays(const struct job *job) { visit_strays(job, NULL); }

/* A file that is open but has no name takes space too. Forked processes share such files, so
 * only the one that holds the most counts. */
static uint64_t nameless_bytes(const struct job *job, const struct census *census) {
    uint64_t most = 0;
    look_as(job->user);
    for (size_t index = 0; index < census->count; index++) {
        char path[64];
        snprintf(path, sizeof path, "/proc/%d/fd", census->processes[index].pid);
        DIR *listing = opendir(path);
        uint64_t held = 0;
        struct stat status;
        for (struct dirent *entry; listing && (entry = readdir(listing));)
            if (fstatat(dirfd(listing), entry->d_name, &status, 0) == 0 &&
                S_ISREG(status.st_mode) && status.st_nlink == 0)
                held += (uint64_t)status.st_size;
        if (listing)
            closedir(listing);
        most = held > most ? held : most;
    }
    look_as(geteuid());
    return most;
}

bool private_disk_is_crowded(const struct session *session) {
    struct statvfs disk;
    if (!session->private_disk || fstatvfs(session->workspace_fd, &disk))
        return false;
    return (uint64_t)(disk.f_blocks - disk.f_bfree) * disk.f_frsize > PRIVATE_DISK_BYTES ||
           disk.f_files - disk.f_ffree > PRIVATE_DISK_ENTRIES;
}

bool wrote_too_much(const struct job *job, const struct census *census) {
    struct disk_use use = {.bytes = nameless_bytes(job, census)};
    measure_folder(job->root_fd, ".", &use);
    visit_strays(job, &use);
    return use.bytes > job->given.bytes + job->request->limits.file_bytes ||
           use.entries > job->given.entries + MAX_NEW_ENTRIES ||
           private_disk_is_crowded(job->session);
}

/* A compiler that meets a full disk removes its output and fails as if the source were wrong. */
void require_free_space(const struct session *session) {
    struct statvfs disk;
    if (fstatvfs(session->workspace_fd, &disk))
        return;
    if ((disk.f_blocks && (uint64_t)disk.f_bavail * disk.f_frsize < LEAST_FREE_BYTES) ||
        (disk.f_files && disk.f_favail < LEAST_FREE_ENTRIES))
        fail_with("the disk that holds the temporary folder is full");
}
