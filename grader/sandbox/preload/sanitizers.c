/* gcc's AddressSanitizer refuses to start behind a preloaded library, unless it is told to. */
#include "preload.h"

const char *__asan_default_options(void) { return "verify_asan_link_order=0:detect_leaks=0"; }
