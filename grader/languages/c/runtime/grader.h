/* What an assignment's driver uses to read a call's inputs and reply with its outputs.
 *
 *     GRADER_FUNCTION(twice) {
 *         int number = (int)grader_int();
 *         grader_put_int(twice(number));
 *     }
 *
 * Inputs are read, and outputs put, in the order of `functions` in assignment.yaml. Read each
 * input in a statement of its own: C does not fix the order of a call's arguments.
 */
#ifndef GRADER_H
#define GRADER_H

#include <stddef.h>

#ifdef __cplusplus
#define GRADER_LINKAGE extern "C"
extern "C" {
#else
#define GRADER_LINKAGE
#endif

#define GRADER_FUNCTION(name)                                               \
    static void grader_function_##name##_body(void);                        \
    GRADER_LINKAGE void grader_function_##name(void);                       \
    GRADER_LINKAGE void grader_function_##name(void) {                      \
        GRADER_CATCHING(grader_function_##name##_body());                   \
    }                                                                       \
    static void grader_function_##name##_body(void)

/* Integers, bools, chars and enums travel as integers. A struct is its members in order. A list
 * is its length and then its items; with a fixed `length` it is the items alone. */
long long grader_int(void);
unsigned long long grader_uint(void);
double grader_double(void);
/* Scratch memory of just the string's size, and `spare` bytes more. NULL for a NULL input. */
char *grader_string(size_t spare);
/* For a nullable list or struct: true, having read it, if the input is NULL. */
int grader_null(void);
/* The pointer that an earlier call of this case kept under the input's name, or NULL. */
void *grader_handle(void);

void grader_put_int(long long value);
void grader_put_uint(unsigned long long value);
void grader_put_double(double value);
/* Takes NULL too. */
void grader_put_string(const char *text);
/* Reads no further than `size` bytes, for a buffer that may lack its terminator. */
void grader_put_text(const char *text, size_t size);
/* In place of a nullable list or struct. */
void grader_put_null(void);
/* Keeps the pointer under the call's `as` name. Only whether it is NULL is compared. */
void grader_put_handle(void *pointer);

/* Makes this text, of at most 16 KB, all that is left to read on standard input. */
void grader_feed_stdin(const char *text);
/* Around a call: replies, as a string, the first 16 KB that it prints on standard output. */
void grader_capture_stdout(void);
void grader_put_captured(void);

/* Uninitialised memory that lasts until the call ends. The memory tools guard its edges. */
void *grader_scratch(size_t size);

/* The heap of the submission and the driver is counted: malloc, its kin, and new. */
size_t grader_live_blocks(void);
/* Whether a live block starts at this pointer and has at least this size. */
int grader_is_block(const void *pointer, size_t size);
/* Makes the nth allocation from now return NULL, counting from 1. Zero makes none fail. */
void grader_fail_allocation(size_t nth);
/* Whether the allocation chosen last has been reached. */
int grader_allocation_failed(void);

/* Makes an exception the call's whole reply. In C++, GRADER_FUNCTION does this by itself. */
void grader_put_thrown(const char *description);

#ifdef __cplusplus
}
#endif

#if defined(__cplusplus) && defined(__EXCEPTIONS)
#include <cxxabi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <new>
#include <stdexcept>
#include <typeinfo>

/* Appends the names of a type and of its public bases, each after a tab, while they fit. */
static inline char *grader_internal_names(const std::type_info *type, char *at, const char *end) {
    /* What the Itanium C++ ABI puts behind a class's type_info. Not every library declares it. */
    struct one_base { void *table, *name; const std::type_info *base; };
    struct entry { const std::type_info *base; long flags; };
    struct many_bases { void *table, *name; unsigned flags, count; };
    const long is_public = 2;
    if (end - at < 256) return at;
    char *name = abi::__cxa_demangle(type->name(), NULL, NULL, NULL);
    at += snprintf(at, 256, "\t%.200s", name ? name : type->name());
    free(name);
    const void *layout = type;
    if (strstr(typeid(*type).name(), "__si_class_type_info"))
        return grader_internal_names(static_cast<const one_base *>(layout)->base, at, end);
    if (!strstr(typeid(*type).name(), "__vmi_class_type_info")) return at;
    const many_bases *head = static_cast<const many_bases *>(layout);
    const entry *bases = static_cast<const entry *>(static_cast<const void *>(head + 1));
    for (unsigned each = 0; each < head->count; each++)
        if (bases[each].flags & is_public) at = grader_internal_names(bases[each].base, at, end);
    return at;
}

/* Replies the exception that is being handled: its type, its bases, and its message. */
static inline void grader_put_exception(const std::exception *error) {
    const std::type_info *type = abi::__cxa_current_exception_type();
    char names[2048] = "\tan unknown type";
    char *text = names + 1, *end = text + strlen(text);
    if (type) end = grader_internal_names(type, names, names + sizeof names - 256);
    snprintf(end, 256, "\n%.200s", error ? error->what() : "");
    grader_put_thrown(text);
}

#define GRADER_CATCHING(call)               \
    try {                                   \
        call;                               \
    } catch (const std::exception &error) { \
        grader_put_exception(&error);       \
    } catch (...) {                         \
        grader_put_exception(NULL);         \
    }
#else
#define GRADER_CATCHING(call) call
#endif
#endif
