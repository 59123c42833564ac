"""Builds that record which blocks and comparisons a call or a run reaches."""
