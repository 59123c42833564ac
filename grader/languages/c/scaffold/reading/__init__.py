"""Reading the instructor's header and solution."""
