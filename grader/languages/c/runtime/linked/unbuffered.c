/* Linked into whole programs, so that a crash keeps what was printed before it. */
#include <stdio.h>

__attribute__((constructor)) static void unbuffer(void) { setvbuf(stdout, NULL, _IONBF, 0); }
