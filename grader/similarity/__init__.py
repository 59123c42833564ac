"""Finding submissions that are unusually alike. It compiles and runs nothing."""
