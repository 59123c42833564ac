/* The little of the Windows console that coursework uses. Colours and pauses do nothing. */
#pragma once
#include <stdio.h>
#include <stdlib.h>
#include <tchar.h>

typedef void *HANDLE;
typedef int BOOL;
typedef short SHORT;
typedef unsigned char BYTE;
typedef unsigned short WORD;
typedef unsigned int UINT;
typedef unsigned long DWORD;
typedef struct { SHORT X, Y; } COORD;
typedef struct { SHORT Left, Top, Right, Bottom; } SMALL_RECT;
typedef struct {
    COORD dwSize, dwCursorPosition;
    WORD wAttributes;
    SMALL_RECT srWindow;
    COORD dwMaximumWindowSize;
} CONSOLE_SCREEN_BUFFER_INFO;

#ifndef TRUE
#define TRUE 1
#define FALSE 0
#endif
#define INVALID_HANDLE_VALUE ((HANDLE)-1)
#define STD_INPUT_HANDLE ((DWORD)-10)
#define STD_OUTPUT_HANDLE ((DWORD)-11)
#define STD_ERROR_HANDLE ((DWORD)-12)
#define CP_UTF8 65001
#define ENABLE_PROCESSED_OUTPUT 0x1
#define ENABLE_VIRTUAL_TERMINAL_PROCESSING 0x4
#define FOREGROUND_BLUE 0x01
#define FOREGROUND_GREEN 0x02
#define FOREGROUND_RED 0x04
#define FOREGROUND_INTENSITY 0x08
#define BACKGROUND_BLUE 0x10
#define BACKGROUND_GREEN 0x20
#define BACKGROUND_RED 0x40
#define BACKGROUND_INTENSITY 0x80
#define SetConsoleTitleA SetConsoleTitle
#define SetConsoleTitleW SetConsoleTitle

static __inline__ void Sleep(DWORD milliseconds) {}
static __inline__ BOOL Beep(DWORD hertz, DWORD milliseconds) { return TRUE; }
static __inline__ HANDLE GetStdHandle(DWORD which) { return stdout; }
static __inline__ BOOL SetConsoleTextAttribute(HANDLE console, WORD colours) { return TRUE; }
static __inline__ BOOL SetConsoleTitle(const void *title) { return TRUE; }
static __inline__ BOOL SetConsoleCP(UINT page) { return TRUE; }
static __inline__ BOOL SetConsoleOutputCP(UINT page) { return TRUE; }
static __inline__ UINT GetConsoleOutputCP(void) { return 437; }
static __inline__ BOOL SetConsoleMode(HANDLE console, DWORD mode) { return TRUE; }

static __inline__ BOOL GetConsoleMode(HANDLE console, DWORD *mode) {
    *mode = ENABLE_PROCESSED_OUTPUT;
    return TRUE;
}

static __inline__ BOOL GetConsoleScreenBufferInfo(HANDLE console, CONSOLE_SCREEN_BUFFER_INFO *info) {
    const CONSOLE_SCREEN_BUFFER_INFO plain = {{80, 25}, {0, 0}, 7, {0, 0, 79, 24}, {80, 25}};
    *info = plain;
    return TRUE;
}

/* The output reader follows this escape code, so hands placed with it are read side by side. */
static __inline__ BOOL SetConsoleCursorPosition(HANDLE console, COORD place) {
    return printf("\033[%d;%dH", place.Y + 1, place.X + 1) > 0;
}
