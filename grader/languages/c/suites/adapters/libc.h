/* The C library's own functions. A course may have its students write a `read`, a `strcmp` or a
 * `qsort`, and in one program theirs would take the library's place for the adapters too. */
#ifndef GRADER_LIBC_H
#define GRADER_LIBC_H

#include <dlfcn.h>

#define LIBC_MEMBER(name) __typeof__(name) *name;
#define LIBC_LOOK_UP(name) libc.name = (__typeof__(name) *)dlsym(RTLD_NEXT, #name);
/* Defines `libc`, and `look_up_libc` to fill it: a signal handler could not do that safely. */
#define LIBC(each)                            \
    static struct { each(LIBC_MEMBER) } libc; \
    static void look_up_libc(void) { each(LIBC_LOOK_UP) }

#endif
