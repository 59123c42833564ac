"""Finding the compilers, and building submissions and drivers inside a sandbox."""
