"""Working out how a driver calls each function."""
