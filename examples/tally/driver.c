/* Calls a submission's functions. Each reads its inputs and puts its outputs in the order of
 * `functions` in assignment.yaml. docs/drivers.md lists what grader.h offers. */

#include "grader.h"
#include "tally.h"

GRADER_FUNCTION(count_words) {
    char *text = grader_string(0);
    int result = count_words(text);
    grader_put_int(result);
}

GRADER_FUNCTION(normalise) {
    char *word = grader_string(0);
    normalise(word);
    grader_put_string(word);
}

GRADER_FUNCTION(tally_create) {
    tally_t *result = tally_create();
    grader_put_handle((void *)result);
}

GRADER_FUNCTION(tally_add) {
    tally_t *tally = (tally_t *)grader_handle();
    char *word = grader_string(0);
    tally_add(tally, word);
}

GRADER_FUNCTION(tally_count) {
    tally_t *tally = (tally_t *)grader_handle();
    char *word = grader_string(0);
    int result = tally_count(tally, word);
    grader_put_int(result);
}

GRADER_FUNCTION(tally_size) {
    tally_t *tally = (tally_t *)grader_handle();
    size_t result = tally_size(tally);
    grader_put_uint(result);
}

GRADER_FUNCTION(tally_free) {
    tally_t *tally = (tally_t *)grader_handle();
    tally_free(tally);
}
