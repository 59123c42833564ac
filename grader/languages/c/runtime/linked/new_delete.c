/* Linked into the host of a C++ module, to count new and delete. They are replaced for the whole
 * process, because the C++ library frees blocks that the module allocates, and the reverse. */
#include "../runtime.h"

#include <stdlib.h>

static void *allocate(size_t size, void *site) {
    void *memory = grader_heap_allocate(size, 0, site);
    /* C cannot throw std::bad_alloc. */
    if (memory == NULL) end_job(OUT_OF_MEMORY);
    return memory;
}

/* The mangled names of operator new, new[], and the plain and sized delete and delete[]. */
void *_Znwm(size_t size) { return allocate(size, __builtin_return_address(0)); }
void *_Znam(size_t size) { return allocate(size, __builtin_return_address(0)); }
void _ZdlPv(void *address) { grader_heap_free(address); }
void _ZdaPv(void *address) { grader_heap_free(address); }
void _ZdlPvm(void *address, size_t size __attribute__((unused))) { grader_heap_free(address); }
void _ZdaPvm(void *address, size_t size __attribute__((unused))) { grader_heap_free(address); }
