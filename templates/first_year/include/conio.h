/* The console of DOS and Windows. A key is always waiting, and it is Enter. */
#pragma once
#include <stdio.h>

#define _getch getch
#define _getche getch
#define getche getch
#define _kbhit kbhit
#define _putch putchar
#define putch putchar
#define _cprintf printf
#define cprintf printf

static __inline__ int getch(void) { return '\r'; }
static __inline__ int kbhit(void) { return 1; }
