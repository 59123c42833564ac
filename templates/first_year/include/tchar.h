/* Microsoft's generic text, in its narrow form. */
#pragma once

typedef char TCHAR;
typedef char _TCHAR;
#define _tmain main
#define _tprintf printf
#define _T(text) text
#define TEXT(text) text
