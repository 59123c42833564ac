"""`grader mark`: the local page on which staff mark a finished batch."""
