/* Which blocks a job lost. As with valgrind, one that a global still leads to is not lost. */
#include "runtime.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>
#ifdef __linux__
#include <link.h>
#endif

static struct block **pending;
static size_t pending_count;

static void mark_pointers_in(const char *memory, size_t size) {
    size_t misalignment = -(uintptr_t)memory % sizeof(void *);
    for (size_t at = misalignment; at + sizeof(void *) <= size; at += sizeof(void *)) {
        void *word;
        memcpy(&word, memory + at, sizeof word);
        struct block *block = find_block(word);
        if (block == NULL || block->freed || block->reachable) continue;
        block->reachable = 1;
        pending[pending_count++] = block;
    }
}

#ifdef __linux__
static int mark_from_globals(struct dl_phdr_info *object, size_t size, void *module_map) {
    (void)size;
    if (strcmp(object->dlpi_name, ((struct link_map *)module_map)->l_name) != 0) return 0;
    for (int number = 0; number < object->dlpi_phnum; number++) {
        const ElfW(Phdr) *segment = &object->dlpi_phdr[number];
        if (segment->p_type == PT_LOAD && (segment->p_flags & PF_W))
            mark_pointers_in((const char *)(object->dlpi_addr + segment->p_vaddr), segment->p_memsz);
    }
    return 1;
}
#endif

/* Returns what to subtract from an address to get the one in the module's file. */
static uintptr_t mark_reachable(int from_handles) {
    uintptr_t load_bias = 0;
    pending = malloc(block_slots * sizeof *pending);
    if (pending == NULL) end_job(OUT_OF_MEMORY);
    if (from_handles) mark_pointers_in((const char *)grader_handles, sizeof grader_handles);
#ifdef __linux__
    struct link_map *module_map;
    if (dlinfo(module, RTLD_DI_LINKMAP, &module_map) == 0) {
        load_bias = module_map->l_addr;
        dl_iterate_phdr(mark_from_globals, module_map);
    }
#endif
    while (pending_count > 0) {
        const struct block *block = pending[--pending_count];
        mark_pointers_in(block->address, block->size);
    }
    free(pending);
    return load_bias;
}

/* After a call. Each block is dated by the call after which nothing led to it any more, or else
 * by the last call, which should have freed it. */
void note_losses(void) {
    if (grader_live_blocks() == 0) return;
    mark_reachable(1);
    for (struct block *block = blocks; block < blocks + block_slots; block++) {
        if (block->address == NULL || block->freed) continue;
        if (!block->lost) block->call = shared->result.calls;
        block->lost = !block->reachable;
        block->reachable = 0;
    }
}

/* Keeps the lowest addresses, so that the order of the table plays no part. */
static void note_site(uint64_t site) {
    volatile uint64_t *sites = shared->result.leak_sites;
    for (int at = 0; at < LEAK_SITES && site != 0 && site != sites[at]; at++) {
        if (sites[at] != 0 && sites[at] < site) continue;
        uint64_t displaced = sites[at];
        sites[at] = site;
        site = displaced;
    }
}

void record_leaks(void) {
    if (under_tool || grader_live_blocks() == 0) return;
    uintptr_t load_bias = mark_reachable(0);
    volatile struct result *result = &shared->result;
    for (const struct block *block = blocks; block < blocks + block_slots; block++) {
        if (block->address == NULL || block->freed || block->reachable) continue;
        if (result->leaked_blocks++ == 0 || block->call < result->first_leaking_call)
            result->first_leaking_call = block->call;
        result->leaked_bytes += block->size;
        note_site((uintptr_t)block->site - load_bias);
    }
}
