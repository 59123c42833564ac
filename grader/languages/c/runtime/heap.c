/* The module's heap: counted, made to fail on request, and in a plain run made repeatable. */
#include "runtime.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

enum { SLACK = 64, NEW_FILL = 0xa5, FREED_FILL = 0xdd };
enum { QUARANTINE_BLOCKS = 256, LARGEST_QUARANTINED = 32 << 10 };
/* A block's share of the table and of the C library's own records. */
enum { BLOCK_OVERHEAD = SLACK + 4 * sizeof(struct block) };

size_t heap_limit = SIZE_MAX / 4, live_bytes, block_slots;
/* An open-addressed table of the live and the quarantined blocks. */
struct block *blocks;

static size_t slots_used, live_blocks, allocations_until_failure;
static int failure_reached;
static void *quarantine[QUARANTINE_BLOCKS];
static size_t quarantine_next;
/* Student code may allocate from several threads. */
static volatile char locked;

static void lock(void) {
    while (__atomic_test_and_set(&locked, __ATOMIC_ACQUIRE)) continue;
}

static void unlock(void) { __atomic_clear(&locked, __ATOMIC_RELEASE); }

static size_t home_of(const void *address) {
    return (size_t)(((uint64_t)(uintptr_t)address * 0x9e3779b97f4a7c15u) >> 32) & (block_slots - 1);
}

static struct block *slot_of(const void *address) {
    size_t at = home_of(address);
    while (blocks[at].address && blocks[at].address != address) at = (at + 1) & (block_slots - 1);
    return &blocks[at];
}

struct block *find_block(const void *address) {
    struct block *slot = block_slots && address ? slot_of(address) : NULL;
    return slot && slot->address ? slot : NULL;
}

static void grow_table(void) {
    struct block *old = blocks;
    size_t old_slots = block_slots;
    block_slots = old_slots ? 2 * old_slots : 64;
    blocks = calloc(block_slots, sizeof *blocks);
    if (blocks == NULL) end_job(OUT_OF_MEMORY);
    for (size_t at = 0; at < old_slots; at++)
        if (old[at].address) *slot_of(old[at].address) = old[at];
    free(old);
}

static void retire(struct block *block) {
    if (block->freed) return;
    block->freed = 1;
    live_blocks--;
    live_bytes -= block->capacity + BLOCK_OVERHEAD;
}

static void forget(struct block *block) {
    if (block == NULL) return;
    retire(block);
    block->address = NULL;
    slots_used--;
    /* The rest of the cluster is placed again, so that the gap cuts no search short. */
    size_t mask = block_slots - 1;
    for (size_t at = ((size_t)(block - blocks) + 1) & mask; blocks[at].address; at = (at + 1) & mask) {
        struct block moved = blocks[at];
        blocks[at].address = NULL;
        *slot_of(moved.address) = moved;
    }
}

static void remember(void *address, size_t size, size_t capacity, void *site) {
    lock();
    forget(find_block(address));
    if (2 * slots_used >= block_slots) grow_table();
    *slot_of(address) = (struct block){.address = address, .site = site, .size = size,
                                       .capacity = capacity, .call = shared ? shared->result.calls : 0};
    slots_used++;
    live_blocks++;
    live_bytes += capacity + BLOCK_OVERHEAD;
    unlock();
}

static int may_allocate(size_t size) {
    if (allocations_until_failure > 0 && --allocations_until_failure == 0) {
        failure_reached = 1;
    } else if (size > heap_limit) {
        if (shared) shared->allocation_refused = 1;
    } else {
        if (live_bytes + size > heap_limit) end_job(OUT_OF_MEMORY);
        return 1;
    }
    errno = ENOMEM;
    return 0;
}

static void *allocate(size_t size, size_t capacity, size_t alignment, void *site) {
    size_t padded = under_tool ? size : capacity + SLACK;
    void *address = NULL;
    if (alignment <= 16) address = malloc(padded);
    else if (posix_memalign(&address, alignment, padded) != 0) return NULL;
    if (address == NULL) return NULL;
    if (!under_tool) memset(address, NEW_FILL, padded);
    remember(address, size, under_tool ? size : capacity, site);
    return address;
}

void *grader_heap_allocate(size_t size, size_t alignment, void *site) {
    return may_allocate(size) ? allocate(size, size, alignment, site) : NULL;
}

/* For memory that the C library allocated, or will free or move, on the module's behalf. */
void grader_heap_adopt(void *address, size_t size, void *site) {
    if (address) remember(address, size, size, site);
}

void grader_heap_disown(void *address) {
    lock();
    forget(find_block(address));
    unlock();
}

void grader_heap_free(void *address) {
    lock();
    struct block *block = find_block(address);
    if (block && block->freed && shared) end_job(DOUBLE_FREE);
    if (block && !under_tool && block->size <= LARGEST_QUARANTINED) {
        retire(block);
        memset(address, FREED_FILL, block->size);
        void *oldest = quarantine[quarantine_next];
        quarantine[quarantine_next] = address;
        quarantine_next = (quarantine_next + 1) % QUARANTINE_BLOCKS;
        address = oldest;
        block = find_block(oldest);
    }
    forget(block);
    unlock();
    free(address);
}

void *grader_heap_resize(void *address, size_t size, void *site) {
    if (address == NULL) return grader_heap_allocate(size, 0, site);
    if (size == 0) {
        grader_heap_free(address);
        return NULL;
    }
    if (!may_allocate(size)) return NULL;
    lock();
    struct block *block = find_block(address), old = block ? *block : (struct block){0};
    int fits = block && !under_tool && !old.freed && size <= old.capacity;
    if (fits) block->size = size;
    unlock();
    if (fits) return address;
    if (block == NULL || under_tool) {
        grader_heap_disown(address);
        void *moved = realloc(address, size);
        grader_heap_adopt(moved, size, site);
        return moved;
    }
    /* Room to spare keeps an array that grows by one from being copied each time. */
    void *moved = allocate(size, size + size / 4, 0, site);
    if (moved == NULL) return NULL;
    memcpy(moved, address, old.size < size ? old.size : size);
    grader_heap_free(address);
    return moved;
}

size_t grader_live_blocks(void) { return live_blocks; }

int grader_is_block(const void *pointer, size_t size) {
    const struct block *block = find_block(pointer);
    return block && !block->freed && block->size >= size;
}

void grader_fail_allocation(size_t nth) {
    allocations_until_failure = nth;
    if (nth > 0) failure_reached = 0;
}

int grader_allocation_failed(void) { return failure_reached; }
