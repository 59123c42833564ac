/* The pre-standard <iostream>, whose names are outside any namespace. */
#include <iostream>
using namespace std;
