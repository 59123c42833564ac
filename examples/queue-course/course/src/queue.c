#include "queue.h"

/* Define struct queue, and each function that queue.h declares. */
