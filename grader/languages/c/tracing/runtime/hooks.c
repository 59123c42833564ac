/* The hooks that -fsanitize-coverage=trace-pc,trace-cmp calls, under gcc and clang alike. */
#include "trace.h"

#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#define HIDDEN __attribute__((visibility("hidden")))
#define CALLER __builtin_return_address(0)

enum { SLOTS = 4 * MAX_SITES };

static struct trace own, *trace = &own;
/* A hash table of indexes into the sites. An entry that is stale points to another place. */
static uint16_t slots[SLOTS];
static uint32_t slot_of[MAX_SITES];

HIDDEN void __sanitizer_cov_trace_pc(void);

static struct site *site_at(void *caller, uint32_t salt, enum site_kind kind) {
    static struct site overflow;
    int32_t place = (int32_t)((char *)caller - (char *)__sanitizer_cov_trace_pc) + (int32_t)salt;
    for (uint32_t slot = (uint32_t)place * 2654435761u % SLOTS;; slot = (slot + 1) % SLOTS) {
        uint16_t index = slots[slot];
        if (index < trace->count && slot_of[index] == slot) {
            if (trace->sites[index].place == place) return &trace->sites[index];
            continue;
        }
        if (trace->count >= MAX_SITES) return &overflow;
        index = slots[slot] = (uint16_t)trace->count++;
        slot_of[index] = slot;
        trace->sites[index] = (struct site){place, kind, 0, 0};
        return &trace->sites[index];
    }
}

void __sanitizer_cov_trace_pc(void) {
    site_at(CALLER, 0, BLOCK)->seen++;
    if (++trace->steps > MAX_STEPS) _exit(OUT_OF_STEPS);
}

static void compared(struct site *site, double gap) {
    site->seen |= gap < -1 ? 1 : gap < 0 ? 2 : gap == 0 ? 4 : gap <= 1 ? 8 : 16;
}

static void with_constant(void *caller, uint32_t salt, int64_t constant, int64_t value) {
    struct site *site = site_at(caller, salt, COMPARISON_WITH_CONSTANT);
    site->constant = constant;
    compared(site, (double)value - (double)constant);
}

#define HOOKS(bytes, type)                                                 \
    HIDDEN void __sanitizer_cov_trace_cmp##bytes(type a, type b) {         \
        compared(site_at(CALLER, 0, COMPARISON), (double)a - (double)b);   \
    }                                                                      \
    HIDDEN void __sanitizer_cov_trace_const_cmp##bytes(type a, type b) {   \
        with_constant(CALLER, 0, a, b);                                    \
    }
HOOKS(1, int8_t)
HOOKS(2, int16_t)
HOOKS(4, int32_t)
HOOKS(8, int64_t)

HIDDEN void __sanitizer_cov_trace_cmpd(double a, double b) {
    compared(site_at(CALLER, 0, COMPARISON), a - b);
}

HIDDEN void __sanitizer_cov_trace_cmpf(float a, float b) {
    compared(site_at(CALLER, 0, COMPARISON), a - b);
}

/* `cases` holds their number, the width in bits, and then the values. */
HIDDEN void __sanitizer_cov_trace_switch(uint64_t value, uint64_t *cases) {
    int spare = 64 - (int)cases[1];
    for (uint32_t n = 0; n < cases[0] && n < 100; n++) {
        int64_t constant = (int64_t)(cases[2 + n] << spare) >> spare;
        with_constant(CALLER, (n + 1) << 24, constant, (int64_t)(value << spare) >> spare);
    }
}

#ifdef FOR_CALLS
void grader_put_string(const char *text);

HIDDEN void grader_trace_begin(void) { trace->steps = trace->count = 0; }

/* As a last output of the call, in hexadecimal. */
HIDDEN void grader_trace_put(void) {
    static char text[2 * sizeof own + 1];
    const unsigned char *byte = (const unsigned char *)trace;
    char *to = text;
    for (; byte < (const unsigned char *)&trace->sites[trace->count]; byte++) {
        *to++ = "0123456789abcdef"[*byte >> 4];
        *to++ = "0123456789abcdef"[*byte & 15];
    }
    *to = '\0';
    grader_put_string(text);
}
#else
/* The runner shares a file with the program, so that the trace outlives a crash. */
__attribute__((constructor(101))) static void share_the_trace(void) {
    void *shared = mmap(NULL, sizeof own, PROT_READ | PROT_WRITE, MAP_SHARED, TRACE_FD, 0);
    close(TRACE_FD);
    if (shared != MAP_FAILED) trace = shared;
}
#endif
