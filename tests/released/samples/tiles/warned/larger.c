#include "larger.h"

int larger(int a, int b) {
    int unused;
    return a;
}
