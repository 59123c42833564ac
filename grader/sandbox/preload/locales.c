/* Every UTF-8 locale is C.UTF-8, so that a program that names one runs alike on every machine. */
#include "preload.h"

#include <locale.h>
#include <strings.h>

static const char *installed_locale(const char *name) {
    const char *encoding = name ? strrchr(name, '.') : NULL;
    bool is_utf8 = encoding && (!strcasecmp(encoding, ".UTF-8") || !strcasecmp(encoding, ".utf8"));
    /* A name with "=" lists the categories of a locale that was in force before. */
    return is_utf8 && !strchr(name, '=') ? "C.UTF-8" : name;
}

REPLACE(char *, setlocale, (int category, const char *name)) {
    return ORIGINAL(setlocale)(category, installed_locale(name));
}

REPLACE(locale_t, newlocale, (int categories, const char *name, locale_t base)) {
    return ORIGINAL(newlocale)(categories, installed_locale(name), base);
}

/* The name by which the C++ library calls it. */
REPLACE(locale_t, __newlocale, (int categories, const char *name, locale_t base)) {
    return replaced_newlocale(categories, name, base);
}
