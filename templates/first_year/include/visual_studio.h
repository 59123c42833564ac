/* What Visual C++ gives a program without being asked. Included ahead of every source file. */
#ifndef GRADER_VISUAL_STUDIO_H
#define GRADER_VISUAL_STUDIO_H
#pragma GCC system_header

/* Unix has these names and Windows has not, so students use them for their own purposes. */
#define index grader_unix_index
#ifndef __cplusplus
#define getline grader_unix_getline
#endif
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#ifdef __cplusplus
/* Microsoft's <iostream> brings these in. */
#include <ctype.h>
#include <limits.h>
#include <stdlib.h>
#include <time.h>
#endif
#undef index
#undef getline

#define __int64 long long
#define __cdecl
#define __stdcall
#define _countof(array) (sizeof(array) / sizeof((array)[0]))
#define _TRUNCATE ((size_t)-1)
#define _stricmp strcasecmp
#define _strcmpi strcasecmp
#define stricmp strcasecmp
#define strcmpi strcasecmp
#define _strdup strdup
#define _flushall() fflush(NULL)
#define printf_s printf
#define fprintf_s fprintf
#define strtok_s strtok_r
typedef int errno_t;

#include "visual_studio_safe.h"

#endif
