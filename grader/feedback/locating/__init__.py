"""Finding the lines that cause a failure, from visible cases alone."""
