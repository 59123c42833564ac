"""Reading an instructor's C or C++ files for `grader new`, and writing the driver and starter."""
