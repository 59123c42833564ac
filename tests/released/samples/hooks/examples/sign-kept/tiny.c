#include "tiny.h"
#include <stdio.h>
#include <stdlib.h>

int distance(int a, int b) { return a - b; }

void echo(void) {
    char line[80];
    if (fgets(line, sizeof line, stdin)) fputs(line, stdout);
}

int *box_new(void) { return malloc(sizeof(int)); }

void box_free(int *box) { free(box); }
