#include "tiny.h"
#include <stdio.h>

int main(void) {
    int a, b;
    while (scanf("%d %d", &a, &b) == 2) printf("%d to %d: %d\n", a, b, distance(a, b));
    return 0;
}
