/* The `_s` functions that Visual Studio urges on whoever calls fopen, scanf or strcpy. */
#pragma GCC system_header

#define GRADER_MOST_CONVERSIONS 64
#define GRADER_EIGHT(a, n) a[n], a[n + 1], a[n + 2], a[n + 3], a[n + 4], a[n + 5], a[n + 6], a[n + 7]
#define GRADER_ALL_TARGETS(a)                                                                  \
    GRADER_EIGHT(a, 0), GRADER_EIGHT(a, 8), GRADER_EIGHT(a, 16), GRADER_EIGHT(a, 24),          \
        GRADER_EIGHT(a, 32), GRADER_EIGHT(a, 40), GRADER_EIGHT(a, 48), GRADER_EIGHT(a, 56)

/* Collects the pointers of a scanf_s call, leaving out the size after each %c, %s and %[. */
static __inline__ void grader_scan_targets(const char *format, va_list given, void **targets) {
    int count = 0;
    while (count < GRADER_MOST_CONVERSIONS && (format = strchr(format, '%')) != NULL) {
        int stores = format[1] != '*' && format[1] != '%';
        format += 1 + strspn(format + 1, "*0123456789hlLzjt");
        if (*format == '\0') return;
        if (stores) targets[count++] = va_arg(given, void *);
        if (stores && strchr("cs[", *format)) (void)va_arg(given, unsigned);
        format++;
    }
}

#define GRADER_SCAN(call)                          \
    void *targets[GRADER_MOST_CONVERSIONS] = {0};  \
    va_list given;                                 \
    va_start(given, format);                       \
    grader_scan_targets(format, given, targets);   \
    va_end(given);                                 \
    return call

static __inline__ int fscanf_s(FILE *file, const char *format, ...) {
    GRADER_SCAN(fscanf(file, format, GRADER_ALL_TARGETS(targets)));
}

static __inline__ int sscanf_s(const char *text, const char *format, ...) {
    GRADER_SCAN(sscanf(text, format, GRADER_ALL_TARGETS(targets)));
}

static __inline__ int scanf_s(const char *format, ...) {
    GRADER_SCAN(scanf(format, GRADER_ALL_TARGETS(targets)));
}

static __inline__ int fopen_s(FILE **file, const char *name, const char *mode) {
    *file = fopen(name, mode);
    return *file == NULL ? 2 /* ENOENT */ : 0;
}

static __inline__ int strncpy_s(char *to, size_t size, const char *from, size_t count) {
    snprintf(to, count < size ? count + 1 : size, "%s", from);
    return 0;
}

static __inline__ int strcpy_s(char *to, size_t size, const char *from) {
    return strncpy_s(to, size, from, size);
}

static __inline__ int strcat_s(char *to, size_t size, const char *from) {
    return strcpy_s(to + strlen(to), size - strlen(to), from);
}

static __inline__ int sprintf_s(char *to, size_t size, const char *format, ...) {
    va_list given;
    int length;
    va_start(given, format);
    length = vsnprintf(to, size, format, given);
    va_end(given);
    return length;
}

static __inline__ char *_itoa(int value, char *to, int base) {
    sprintf(to, base == 16 ? "%x" : base == 8 ? "%o" : "%d", value);
    return to;
}

#ifdef __cplusplus
/* In C++ the size of an array may be left out. */
template <size_t size> int strcpy_s(char (&to)[size], const char *from) {
    return strcpy_s(to, size, from);
}

template <size_t size> int strcat_s(char (&to)[size], const char *from) {
    return strcat_s(to, size, from);
}

template <size_t size> int strncpy_s(char (&to)[size], const char *from, size_t count) {
    return strncpy_s(to, size, from, count);
}

template <size_t size> int sprintf_s(char (&to)[size], const char *format, ...) {
    va_list given;
    va_start(given, format);
    int length = vsnprintf(to, size, format, given);
    va_end(given);
    return length;
}
#endif
