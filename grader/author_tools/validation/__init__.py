"""Proving that an assignment grades as its author means it to."""
