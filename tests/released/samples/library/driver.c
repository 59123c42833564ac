/* Calls a submission's functions. Each reads its inputs and puts its outputs in the order of
 * `functions` in assignment.yaml. docs/assignment-format.md lists what grader.h offers. */

#include "grader.h"
#include "larger.h"

GRADER_FUNCTION(larger) {
    int a = (int)grader_int();
    int b = (int)grader_int();
    int result = larger(a, b);
    grader_put_int(result);
}
