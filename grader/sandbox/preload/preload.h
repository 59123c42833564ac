/* The library that is preloaded into every command on Linux. It gives programs what they count on
 * and a sandbox cannot open safely: /tmp, a named socket, the usual locales, an order of forks.
 *
 * It protects nothing. A program that avoids it meets the kernel's refusals instead.
 */
#ifndef PRELOAD_H
#define PRELOAD_H

#define _GNU_SOURCE
#undef _FORTIFY_SOURCE
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define HIDDEN __attribute__((visibility("hidden")))

/* Defines the C library's function `name`, without meeting its prototype in the headers. */
#define REPLACE(type, name, parameters)                                                            \
    type replaced_##name parameters __asm__(#name);                                                \
    type replaced_##name parameters

/* The function that `name` would have been without this library. */
#define ORIGINAL(name)                                                                             \
    ({                                                                                             \
        static __typeof__(replaced_##name) *found;                                                 \
        found ? found : (found = (__typeof__(found))dlsym(RTLD_NEXT, #name));                      \
    })

/* The command's own temporary folder, then the paths that stay as they are, joined by colons. */
#define PRIVATE_TMP_VARIABLE "GRADER_TMP"

/* paths.c. Returns `path` itself, or `buffer` with its place in the command's own folder. */
HIDDEN const char *private_path(const char *path, char buffer[PATH_MAX]);

#endif
