"""Reading an instructor's Python solution, for `grader new --solution`."""
