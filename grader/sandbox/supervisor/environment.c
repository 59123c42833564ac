/* The variables that lead a command to its own folders and to the preloaded library. */
#include "supervisor.h"

extern char **environ;

/* Copies the library to where commands can load it, as its source may be only a descriptor. */
void install_preload(struct session *session, int source) {
    snprintf(session->preload, sizeof session->preload, "%s/preload.so", session->workspace);
    int copy = open(session->preload, O_WRONLY | O_CREAT | O_CLOEXEC, 0500);
    char block[16384];
    for (ssize_t count; (count = read(source, block, sizeof block));)
        if (count < 0 || !write_all(copy, block, (size_t)count))
            fail("write to the folder to work in");
    if (fchmod(copy, 0555) || close(copy))
        fail("write to the folder to work in");
    close(source);
}

bool asks_for(const struct request *request, const char *variable) {
    size_t length = strlen(variable);
    for (char **entry = request->environment; *entry; entry++)
        if (strncmp(*entry, variable, length) == 0 && (*entry)[length] == '=')
            return true;
    return false;
}

static void set_variable(const char *name, const char *value, bool overwrite) {
    if (setenv(name, value, overwrite))
        fail("set a command's environment");
}

static void append_to(const char *name, const char *item) {
    const char *list = getenv(name);
    size_t size = (list ? strlen(list) : 0) + strlen(item) + 2;
    char *longer = resize(NULL, size);
    snprintf(longer, size, "%s%s%s", list ? list : "", list ? ":" : "", item);
    set_variable(name, longer, true);
    free(longer);
}

/* preload/paths.c reads this. It need not be told of tools outside the public folders. */
static void describe_private_tmp(const struct session *session, const char *tmp) {
    set_variable("GRADER_TMP", tmp, true);
    append_to("GRADER_TMP", session->workspace);
    for (char **path = session->readable; *path; path++)
        if (strstr(*path, "/tmp/") || strstr(*path, "/shm/"))
            append_to("GRADER_TMP", *path);
}

void set_environment(const struct job *job) {
    const struct session *session = job->session;
    char path[sizeof job->folder];
    environ = job->request->environment;
    set_variable("HOME", job->folder, false);
    snprintf(path, sizeof path, "%s/" TMP_FOLDER, job->root);
    set_variable("TMPDIR", path, false);
    if (!session->preload[0])
        return;
    append_to("LD_PRELOAD", session->preload);
    if (session->confined)
        describe_private_tmp(session, path);
    snprintf(path, sizeof path, "%s/" TURNS_FILE, job->root);
    if (job->turns_fd >= 0)
        set_variable(TURNS_VARIABLE, path, true);
}
