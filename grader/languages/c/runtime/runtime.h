/* The insides of the program that hosts a driver.
 *
 *     harness --jobs on stdin--> host (main.c, watch.c) --fork--> one child for each job (job.c)
 *     harness <--results on stdout-- host <--shared memory: replies and progress-- child
 *
 * The driver and the submission are a shared object, so the submission's names cannot clash with
 * the host's. Replies travel through shared memory, so they survive a crash or a closed
 * descriptor, and nothing that is printed can be taken for one. judging/driver.py is the other end.
 */
#ifndef GRADER_RUNTIME_H
#define GRADER_RUNTIME_H

#define _GNU_SOURCE
#include <stddef.h>
#include <stdint.h>

#include "grader.h"

enum { REPLY_CAPACITY = 24 << 20, PRINTED_CAPACITY = 2048, LEAK_SITES = 4 };

enum ending {
    RUNNING,
    FINISHED,
    EXITED,
    SIGNALED,
    TIMED_OUT,
    STALLED,
    OUT_OF_MEMORY,
    REPLIES_TOO_LONG,
    DOUBLE_FREE,
    INPUTS_MISREAD,
    HANDED_OVER, /* the child leaked much, and a new one goes on from its next call */
};

struct job {
    uint64_t input_bytes, call_ms, job_ms, idle_ms, memory_bytes;
    uint64_t group;            /* once a job of a group times out, its later ones get less time */
    uint64_t share_per_million; /* how much less */
    uint64_t calls_are_independent, finds_losses;
};

struct result {
    uint64_t ending, detail, calls, cpu_ms, reply_bytes, printed_bytes;
    uint64_t leaked_blocks, leaked_bytes, first_leaking_call, leak_sites[LEAK_SITES];
};

struct shared {
    volatile struct result result;
    volatile uint64_t input_offset, allocation_refused;
    unsigned char replies[REPLY_CAPACITY];
};

struct block {
    void *address, *site;
    size_t size, capacity;
    uint64_t call;
    int freed, reachable, lost;
};

typedef void driver_function(void);

extern struct shared *shared;
/* Under valgrind or the sanitizers, the heap is counted and otherwise left to the tool. */
extern int under_tool;
extern void *module;
extern driver_function **functions;
extern size_t function_count;

/* main.c */
_Noreturn void give_up(const char *doing);
void leave_the_harness(void);
/* job.c */
_Noreturn void run_job(const struct job *job, const unsigned char *inputs);
_Noreturn void end_job(enum ending ending);
/* watch.c */
void prepare_to_watch(void);
struct result watch_job(struct job job, const unsigned char *inputs, char *printed);
/* wire.c */
void start_wire(const unsigned char *inputs, size_t size);
void cut_wire(void);
int calls_remain(void);
void end_call(void);
enum { HANDLE_SLOTS = 128 };
extern void *grader_handles[HANDLE_SLOTS];
/* scratch.c */
void release_scratch(void);
/* heap.c */
extern size_t heap_limit, live_bytes, block_slots;
extern struct block *blocks;
struct block *find_block(const void *address);
void *grader_heap_allocate(size_t size, size_t alignment, void *site);
void grader_heap_free(void *address);
/* leaks.c */
void note_losses(void);
void record_leaks(void);

#endif
