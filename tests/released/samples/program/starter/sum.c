#include <stdio.h>

int main(void) {
    /* TODO: write the program. */
    return 0;
}
