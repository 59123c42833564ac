/* The pre-standard <fstream>, whose names are outside any namespace. */
#include <fstream>
#include <iostream>
using namespace std;
