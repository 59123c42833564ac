#include "grader.h"
#include "tiny.h"
#include <string.h>

GRADER_FUNCTION(distance) {
    int a = (int)grader_int();
    int b = (int)grader_int();
    grader_put_int(distance(a, b));
}

GRADER_FUNCTION(echo) {
    grader_put_uint(grader_uint());
    grader_put_double(grader_double());
    char *text = grader_string(1);
    strcat(text, "!");
    grader_put_string(text);
    grader_put_text(text, 2);
    if (grader_null()) {
        grader_put_null();
    } else {
        size_t count = grader_uint();
        int *items = grader_scratch(count * sizeof *items);
        for (size_t i = 0; i < count; i++) items[i] = (int)grader_int();
        grader_put_uint(count);
        for (size_t i = 0; i < count; i++) grader_put_int(items[i]);
    }
    grader_feed_stdin(text);
    grader_capture_stdout();
    echo();
    grader_put_captured();
}

GRADER_FUNCTION(box_new) {
    grader_fail_allocation(1);
    int refused = box_new() == NULL && grader_allocation_failed();
    grader_fail_allocation(0);
    size_t before = grader_live_blocks();
    int *box = box_new();
    grader_put_handle(box);
    grader_put_int((long long)(grader_live_blocks() - before));
    grader_put_int(grader_is_block(box, sizeof *box) != 0);
    grader_put_int(refused);
}

GRADER_FUNCTION(box_free) { box_free(grader_handle()); }
