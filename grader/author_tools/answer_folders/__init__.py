"""`grader new --from`, for a folder of inputs and answers."""
