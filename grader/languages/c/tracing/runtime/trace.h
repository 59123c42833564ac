/* What the hooks record for one call or run. tracer.py is the other end. */
#include <stdint.h>

enum { MAX_SITES = 4096, OUT_OF_STEPS = 96 };
enum site_kind { BLOCK, COMPARISON, COMPARISON_WITH_CONSTANT };

struct site {
    int32_t place;  /* the return address, counted from the hook for blocks */
    uint32_t kind;
    uint64_t seen;  /* how often a block ran, or a bit for each way that a comparison came out */
    int64_t constant;
};

struct trace {
    uint64_t steps, count;
    struct site sites[MAX_SITES];
};
