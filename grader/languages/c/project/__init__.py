"""Building with a course's own Makefile or CMakeLists.txt."""
