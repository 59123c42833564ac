/* Stands in for a project's precompiled header that was not handed in. */
#include <tchar.h>
#ifdef __cplusplus
#include <fstream>
#include <iomanip>
#include <iostream>
#include <string>
#endif
