"""Plumbing that knows nothing of grading: text, files, the cache."""
