"""`grader new`: writing a working assignment from an instructor's solution."""
