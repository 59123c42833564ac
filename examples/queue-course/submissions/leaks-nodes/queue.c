#include "queue.h"

#include <stdlib.h>

struct node {
    int value;
    struct node *next;
};

struct queue {
    struct node *head, *tail;
    size_t length;
};

struct queue *queue_new(void) { return calloc(1, sizeof(struct queue)); }

void queue_free(struct queue *queue) {
    free(queue);
}

size_t queue_length(const struct queue *queue) { return queue->length; }

void queue_push(struct queue *queue, int value) {
    struct node *node = malloc(sizeof *node);
    *node = (struct node){value, NULL};
    if (queue->tail) queue->tail->next = node;
    else queue->head = node;
    queue->tail = node;
    queue->length++;
}

bool queue_pop(struct queue *queue, int *value) {
    struct node *node = queue->head;
    if (node == NULL) return false;
    *value = node->value;
    queue->head = node->next;
    if (queue->head == NULL) queue->tail = NULL;
    queue->length--;
    free(node);
    return true;
}
