/* The type and the stack of the latest C++ exception. A framework that catches one knows neither.
 * Every `throw` comes by here, also those inside the C++ library. */
#define _GNU_SOURCE
#include "adapter.h"

#include <dlfcn.h>
#include <execinfo.h>
#include <stddef.h>

enum { DEPTH = 60 };

struct type_info {
    void *table;
    const char *name;
};
typedef void thrower(void *, const struct type_info *, void (*)(void *));

char *__cxa_demangle(const char *, char *, size_t *, int *);
void __asan_handle_no_return(void) __attribute__((weak));

static __thread const struct type_info *latest;
static __thread void *stack[DEPTH];
static __thread int depth;

void __cxa_throw(void *object, const struct type_info *type, void (*destroy)(void *)) {
    static thrower *real;
    /* Code that throws in a loop should not run out of time for this. */
    static __thread int stacks_left = 2000;
    if (!real) real = (thrower *)dlsym(RTLD_NEXT, "__cxa_throw");
    latest = type;
    depth = stacks_left > 0 && stacks_left-- ? backtrace(stack, DEPTH) : 0;
    /* With clang this function has taken the place of the sanitizer's own. */
    if (__asan_handle_no_return) __asan_handle_no_return();
    real(object, type, destroy);
}

void grader_unexpected_exception(void) {
    if (!latest) return;
    /* gcc marks a type that is local to its file. */
    const char *symbol = latest->name + (*latest->name == '*');
    static __thread char *name;
    static __thread size_t size;
    char *readable = __cxa_demangle(symbol, name, &size, NULL);
    if (readable) name = readable;
    grader_report_stack("thrown", 0, stack, depth, readable ? readable : symbol);
}
