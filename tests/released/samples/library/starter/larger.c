#include <stddef.h>

#include "larger.h"

int larger(int a, int b) {
    /* TODO: write this function. */
    (void)a;
    (void)b;
    return 0;
}
