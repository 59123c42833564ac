/* The pre-standard <iomanip>, whose names are outside any namespace. */
#include <iomanip>
#include <iostream>
using namespace std;
