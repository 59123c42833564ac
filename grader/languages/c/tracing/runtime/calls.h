/* Comes before a driver's source, and makes each of its functions reply with its trace too. */
#include "grader.h"

GRADER_LINKAGE void grader_trace_begin(void);
GRADER_LINKAGE void grader_trace_put(void);

#undef GRADER_FUNCTION
#define GRADER_FUNCTION(name)                          \
    static void grader_traced_##name(void);            \
    GRADER_LINKAGE void grader_function_##name(void) { \
        grader_trace_begin();                          \
        grader_traced_##name();                        \
        grader_trace_put();                            \
    }                                                  \
    static void grader_traced_##name(void)
