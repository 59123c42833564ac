/* The blocks that a test has lost. LeakSanitizer needs ptrace, which no sandbox allows, so this
 * keeps its own table through AddressSanitizer's hooks. A block is not lost while a global, the
 * stack or another such block leads to it. */
#define _GNU_SOURCE
#include "adapter.h"

#include <link.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#include "libc.h"

#define USED(X) \
    X(mmap) X(qsort) X(bsearch) X(strstr)
LIBC(USED)

int __sanitizer_install_malloc_and_free_hooks(void (*)(const volatile void *, size_t),
                                              void (*)(const volatile void *));
size_t __asan_get_alloc_stack(void *address, void **stack, size_t size, int *thread);
extern void *__libc_stack_end;

enum { SLOTS = 1 << 20, MAX_REPORTED = 200, DEPTH = 30 };

struct block {
    uintptr_t start;
    size_t size;
    char in_test, reached;
};

/* Being mapped, these are no roots themselves. `slots` finds a block by its address: each holds
 * an index into `blocks` plus one. Pages that a small test never touches cost nothing. */
static struct block *blocks, **pending;
static uint32_t *slots;
static size_t count, pending_count;
static char in_test, is_off, locked;

static void *mapped(size_t size) {
    const int access = PROT_READ | PROT_WRITE;
    void *memory = libc.mmap(NULL, size, access, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    is_off |= memory == MAP_FAILED;
    return memory;
}

static size_t slot_of(uintptr_t start) {
    size_t at = (start >> 4) % SLOTS;
    while (slots[at] && blocks[slots[at] - 1].start != start) at = (at + 1) % SLOTS;
    return at;
}

/* A freed block keeps its slot with a size of 0: the allocator soon uses the address again. */
static void record(const volatile void *address, size_t size) {
    while (__atomic_test_and_set(&locked, __ATOMIC_ACQUIRE)) continue;
    if (!is_off) {
        uint32_t *slot = &slots[slot_of((uintptr_t)address)];
        if (!*slot) *slot = ++count;
        blocks[*slot - 1] = (struct block){(uintptr_t)address, size, in_test, 0};
        is_off = count > SLOTS / 2;
    }
    __atomic_clear(&locked, __ATOMIC_RELEASE);
}

static void forget(const volatile void *address) { record(address, 0); }

__attribute__((constructor(101))) static void start(void) {
    look_up_libc();
    blocks = mapped(SLOTS * sizeof *blocks);
    slots = mapped(SLOTS * sizeof *slots);
    pending = mapped(SLOTS * sizeof *pending);
    __sanitizer_install_malloc_and_free_hooks(record, forget);
}

void grader_watch_heap(void) { in_test = 1; }

static int by_start(const void *a, const void *b) {
    uintptr_t first = ((const struct block *)a)->start, second = ((const struct block *)b)->start;
    return (first > second) - (first < second);
}

static int holds(const void *word, const void *block) {
    uintptr_t address = *(const uintptr_t *)word, start = ((const struct block *)block)->start;
    return address < start ? -1 : address - start > ((const struct block *)block)->size;
}

static void mark_pointers_in(uintptr_t start, size_t size) {
    const uintptr_t lowest = blocks[0].start;
    for (uintptr_t at = (start + 7) & ~(uintptr_t)7; at + sizeof at <= start + size; at += sizeof at) {
        uintptr_t word = *(const volatile uintptr_t *)at;
        if (word < lowest) continue;
        struct block *block = libc.bsearch(&word, blocks, count, sizeof *block, holds);
        if (block == NULL || block->reached) continue;
        block->reached = 1;
        pending[pending_count++] = block;
    }
}

static int mark_from_globals(struct dl_phdr_info *object, size_t size, void *unused) {
    (void)size, (void)unused;
    for (int at = 0; at < object->dlpi_phnum && !libc.strstr(object->dlpi_name, "san."); at++) {
        const ElfW(Phdr) *segment = &object->dlpi_phdr[at];
        if (segment->p_type == PT_LOAD && segment->p_flags & PF_W)
            mark_pointers_in(object->dlpi_addr + segment->p_vaddr, segment->p_memsz);
        if (segment->p_type == PT_TLS && object->dlpi_tls_data)
            mark_pointers_in((uintptr_t)object->dlpi_tls_data, segment->p_memsz);
    }
    return 0;
}

void grader_report_leaks(void) {
    if (is_off) return;
    is_off = 1;
    const size_t recorded = count;
    count = 0;
    for (size_t at = 0; at < recorded; at++)
        if (blocks[at].size) blocks[count++] = blocks[at];
    libc.qsort(blocks, count, sizeof *blocks, by_start);
    dl_iterate_phdr(mark_from_globals, NULL);
    uintptr_t top = (uintptr_t)__builtin_frame_address(0), bottom = (uintptr_t)__libc_stack_end;
    if (top < bottom && bottom - top < 64 << 20) mark_pointers_in(top, bottom - top);
    while (pending_count > 0) {
        const struct block *block = pending[--pending_count];
        mark_pointers_in(block->start, block->size);
    }
    for (size_t at = 0, reported = 0; at < count && reported < MAX_REPORTED; at++) {
        if (blocks[at].reached || !blocks[at].in_test) continue;
        void *stack[DEPTH];
        int thread, depth = (int)__asan_get_alloc_stack((void *)blocks[at].start, stack, DEPTH, &thread);
        grader_report_stack("leak", (long)blocks[at].size, stack, depth, "");
        reported++;
    }
}
