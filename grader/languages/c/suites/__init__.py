"""A course's own tests in C and C++: an adapter for each framework, and what it reports."""
