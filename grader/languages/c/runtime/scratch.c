/* Memory that lasts for one call. */
#include "runtime.h"

#include <stdlib.h>
#include <string.h>

enum { ARENA_BYTES = 1 << 20, MARGIN = 32, FILL = 0xa5 };

/* In a plain run, a small overrun lands in a margin: it is for the memory tools to report. */
static _Alignas(16) unsigned char arena[ARENA_BYTES];
static size_t arena_used;
static void **allocations;
static size_t allocation_count, allocation_slots;

static void *from_the_heap(size_t size) {
    if (allocation_count == allocation_slots) {
        allocation_slots = 2 * allocation_slots + 16;
        allocations = realloc(allocations, allocation_slots * sizeof *allocations);
    }
    void *memory = malloc(size);
    if (allocations == NULL || (memory == NULL && size > 0)) end_job(OUT_OF_MEMORY);
    return allocations[allocation_count++] = memory;
}

void *grader_scratch(size_t size) {
    if (size > heap_limit) end_job(OUT_OF_MEMORY);
    if (under_tool) return from_the_heap(size);
    size_t padded = (size + 2 * MARGIN + 15) / 16 * 16;
    unsigned char *memory;
    if (padded <= ARENA_BYTES - arena_used) {
        memory = arena + arena_used;
        arena_used += padded;
    } else {
        memory = from_the_heap(padded);
    }
    memset(memory, FILL, padded);
    return memory + MARGIN;
}

void release_scratch(void) {
    arena_used = 0;
    while (allocation_count > 0) free(allocations[--allocation_count]);
}
