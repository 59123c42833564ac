#include <criterion/criterion.h>
#include <criterion/new/assert.h>

#include "queue.h"

static struct queue *queue;
static int value;

static void begin(void) { queue = queue_new(); }

/* Each test ends with this, so that what queue_free misses shows as a leak. */
static void end(void) {
    queue_free(queue);
    queue = NULL;
}

TestSuite(basics, .init = begin);
TestSuite(harder, .init = begin);

Test(basics, starts_empty) {
    cr_assert(eq(sz, queue_length(queue), 0));
    cr_assert(not(queue_pop(queue, &value)));
    end();
}

Test(basics, counts_what_is_pushed) {
    queue_push(queue, 4);
    queue_push(queue, 5);
    cr_assert(eq(sz, queue_length(queue), 2));
    end();
}

Test(basics, pops_the_oldest) {
    queue_push(queue, 4);
    queue_push(queue, 5);
    cr_assert(queue_pop(queue, &value));
    cr_assert(eq(int, value, 4));
    end();
}

Test(harder, fills_again_after_it_was_emptied) {
    queue_push(queue, 1);
    queue_pop(queue, &value);
    queue_push(queue, 2);
    cr_assert(queue_pop(queue, &value));
    cr_assert(eq(int, value, 2));
    end();
}

Test(harder, keeps_the_order_of_many) {
    for (int number = 0; number < 1000; number++) queue_push(queue, number);
    for (int number = 0; number < 1000; number++) {
        cr_assert(queue_pop(queue, &value));
        cr_assert(eq(int, value, number));
    }
    end();
}
