"""`grader new --from`: a course's folder, taken over as it is."""
