"""A term: several assignments, one class, and the late days that they share."""
