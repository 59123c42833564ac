"""`Grader`, which joins building, judging and feedback, and the keys of its caches."""
