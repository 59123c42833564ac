"""Choosing, building and running sources. Nothing else knows a programming language."""
