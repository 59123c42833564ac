"""Choosing, among the files that one student handed in, the sources to build."""
