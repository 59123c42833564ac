"""`grader audit`: what a graded class shows about the assignment's cases."""
