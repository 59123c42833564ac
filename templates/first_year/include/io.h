/* `_setmode(_fileno(stdout), _O_U16TEXT)` is how wide suit symbols reach a Windows console. */
#pragma once
#include <locale.h>

#define _O_TEXT 0x4000
#define _O_BINARY 0x8000
#define _O_WTEXT 0x10000
#define _O_U16TEXT 0x20000
#define _O_U8TEXT 0x40000
#define _fileno fileno

static __inline__ int _setmode(int file, int mode) {
    (void)file;
    if (mode >= _O_WTEXT) setlocale(LC_CTYPE, "C.UTF-8");
    return _O_TEXT;
}
