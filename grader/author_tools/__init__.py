"""Tools for an assignment's author: writing one, and proving that it grades rightly."""
