#include "larger.h"
#include "max.h"

int larger(int a, int b) { return MAX(a, b); }
