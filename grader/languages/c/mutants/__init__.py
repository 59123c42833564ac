"""Small changes to C and C++ source, each of which is likely to be a bug."""
