/* Linked into the module, where these take the place of the C library's allocators.
 * Hidden, so that nothing else gets them; weak, since a student may write a strdup. */
#define _GNU_SOURCE
#include <errno.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

#define STAND_IN __attribute__((visibility("hidden"), weak))
#define CALLER __builtin_return_address(0)

void *grader_heap_allocate(size_t size, size_t alignment, void *site);
void *grader_heap_resize(void *address, size_t size, void *site);
void grader_heap_adopt(void *address, size_t size, void *site);
void grader_heap_disown(void *address);
void grader_heap_free(void *address);

static size_t product(size_t count, size_t size) {
    return size != 0 && count > SIZE_MAX / size ? SIZE_MAX : count * size;
}

static char *copy(const char *text, size_t most, void *site) {
    size_t length = strnlen(text, most);
    char *duplicate = grader_heap_allocate(length + 1, 0, site);
    if (duplicate == NULL) return NULL;
    duplicate[length] = '\0';
    return memcpy(duplicate, text, length);
}

/* Assembler names, because the C library's headers have already declared these as visible. */
#define NAMED(name) __asm__(LABEL(__USER_LABEL_PREFIX__) #name)
#define LABEL(prefix) SPELLED(prefix)
#define SPELLED(prefix) #prefix
#define ALLOCATOR(type, name, ...)                          \
    STAND_IN type counted_##name(__VA_ARGS__) NAMED(name); \
    type counted_##name(__VA_ARGS__)

ALLOCATOR(void *, malloc, size_t size) { return grader_heap_allocate(size, 0, CALLER); }

ALLOCATOR(void *, calloc, size_t count, size_t size) {
    void *memory = grader_heap_allocate(product(count, size), 0, CALLER);
    return memory ? memset(memory, 0, count * size) : NULL;
}

ALLOCATOR(void *, realloc, void *address, size_t size) {
    return grader_heap_resize(address, size, CALLER);
}

ALLOCATOR(void *, reallocarray, void *address, size_t count, size_t size) {
    return grader_heap_resize(address, product(count, size), CALLER);
}

ALLOCATOR(void *, aligned_alloc, size_t alignment, size_t size) {
    return grader_heap_allocate(size, alignment, CALLER);
}

ALLOCATOR(int, posix_memalign, void **address, size_t alignment, size_t size) {
    *address = grader_heap_allocate(size, alignment, CALLER);
    return *address ? 0 : ENOMEM;
}

ALLOCATOR(char *, strdup, const char *text) { return copy(text, PTRDIFF_MAX, CALLER); }

ALLOCATOR(char *, strndup, const char *text, size_t most) { return copy(text, most, CALLER); }

ALLOCATOR(ssize_t, getline, char **line, size_t *size, FILE *stream) {
    grader_heap_disown(*line);
    ssize_t length = getdelim(line, size, '\n', stream);
    grader_heap_adopt(*line, *size, CALLER);
    return length;
}

ALLOCATOR(void, free, void *address) { grader_heap_free(address); }
