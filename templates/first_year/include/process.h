/* On Windows this declares exit and system. */
#include <stdlib.h>
