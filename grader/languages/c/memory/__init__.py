"""Running code under the sanitizers and valgrind, and reading what they report."""
