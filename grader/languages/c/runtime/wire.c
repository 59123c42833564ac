/* Reading inputs and writing replies. values/wire.py describes the bytes. */
#include "runtime.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { SMALL_LIMIT = 0x80, INTEGER = 0x80, REAL, TEXT, NOTHING, THROWN, ESCAPE = 0xfd, CLOSE, END };
enum { LONGEST_TEXT = 1 << 20 };

static const unsigned char *first_input, *next_input, *inputs_end;
static unsigned char *next_reply, *replies_end;
void *grader_handles[HANDLE_SLOTS];

void start_wire(const unsigned char *inputs, size_t size) {
    first_input = inputs;
    next_input = inputs + shared->input_offset;
    inputs_end = inputs + size;
    next_reply = shared->replies + shared->result.reply_bytes;
    replies_end = shared->replies + REPLY_CAPACITY;
}

void cut_wire(void) { next_reply = replies_end; }

int calls_remain(void) { return next_input < inputs_end; }

static void put_byte(int byte) {
    if (next_reply == replies_end) end_job(REPLIES_TOO_LONG);
    *next_reply++ = (unsigned char)byte;
}

void end_call(void) {
    if (*next_input++ != END) end_job(INPUTS_MISREAD);
    put_byte(END);
    shared->input_offset = (uint64_t)(next_input - first_input);
    shared->result.reply_bytes = (uint64_t)(next_reply - shared->replies);
    shared->result.calls++;
}

/* The text between the tag and its CLOSE, which is stepped over. */
static const char *take(int tag) {
    if (*next_input != tag) end_job(INPUTS_MISREAD);
    const unsigned char *body = ++next_input;
    while (*next_input++ != CLOSE) continue;
    return (const char *)body;
}

long long grader_int(void) {
    if (*next_input < SMALL_LIMIT) return *next_input++;
    /* strtoull wraps a negative number, which gives both signs their bits. */
    return (long long)strtoull(take(INTEGER), NULL, 10);
}

unsigned long long grader_uint(void) { return (unsigned long long)grader_int(); }

double grader_double(void) { return strtod(take(REAL), NULL); }

int grader_null(void) {
    if (*next_input != NOTHING) return 0;
    next_input++;
    return 1;
}

char *grader_string(size_t spare) {
    if (grader_null()) return NULL;
    const unsigned char *body = (const unsigned char *)take(TEXT), *end = next_input - 1;
    size_t length = 0;
    for (const unsigned char *byte = body; byte < end; byte++) length += *byte != ESCAPE;
    char *text = grader_scratch(length + 1 + spare);
    for (size_t at = 0; at < length; at++, body++)
        text[at] = (char)(*body == ESCAPE ? *++body + 0x80 : *body);
    text[length] = '\0';
    return text;
}

static void **take_slot(void) { return &grader_handles[grader_uint() % HANDLE_SLOTS]; }

void *grader_handle(void) { return grader_null() ? NULL : *take_slot(); }

static void put_tagged(int tag, const char *text, size_t size) {
    put_byte(tag);
    for (size_t at = 0; at < size && text[at] != '\0'; at++) {
        unsigned char byte = (unsigned char)text[at];
        if (byte >= ESCAPE) put_byte(ESCAPE);
        put_byte(byte >= ESCAPE ? byte - 0x80 : byte);
    }
    put_byte(CLOSE);
}

/* By hand, since snprintf would leave the C library's random addresses on the stack. */
static void put_large(unsigned long long magnitude, int negative) {
    char digits[24], *first = digits + sizeof digits;
    for (; magnitude > 0; magnitude /= 10) *--first = (char)('0' + magnitude % 10);
    if (negative) *--first = '-';
    put_tagged(INTEGER, first, (size_t)(digits + sizeof digits - first));
}

void grader_put_uint(unsigned long long value) {
    if (value < SMALL_LIMIT) put_byte((int)value);
    else put_large(value, 0);
}

void grader_put_int(long long value) {
    if (value >= 0) grader_put_uint((unsigned long long)value);
    else put_large(0 - (unsigned long long)value, 1);
}

void grader_put_double(double value) {
    char digits[40];
    snprintf(digits, sizeof digits, "%.17g", value);
    put_tagged(REAL, digits, sizeof digits);
}

void grader_put_null(void) { put_byte(NOTHING); }

void grader_put_text(const char *text, size_t size) {
    if (text == NULL) grader_put_null();
    else put_tagged(TEXT, text, size);
}

void grader_put_string(const char *text) { grader_put_text(text, LONGEST_TEXT); }

/* Takes the place of whatever the call had put, and of the inputs that it had not read. */
void grader_put_thrown(const char *description) {
    if (next_reply != replies_end) next_reply = shared->replies + shared->result.reply_bytes;
    while (*next_input != END) next_input++;
    put_tagged(THROWN, description, LONGEST_TEXT);
}

void grader_put_handle(void *pointer) {
    *take_slot() = pointer;
    put_byte(pointer ? 1 : NOTHING);
}
