/* A first-in, first-out queue of integers. */
#ifndef QUEUE_H
#define QUEUE_H

#include <stdbool.h>
#include <stddef.h>

struct queue;

struct queue *queue_new(void);
/* Frees the queue and all that is still in it. */
void queue_free(struct queue *queue);
size_t queue_length(const struct queue *queue);
void queue_push(struct queue *queue, int value);
/* Takes the oldest value out. Returns false if there is none. */
bool queue_pop(struct queue *queue, int *value);

#endif
