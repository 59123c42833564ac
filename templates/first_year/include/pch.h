/* The name of stdafx.h since Visual Studio 2017. */
#include <stdafx.h>
