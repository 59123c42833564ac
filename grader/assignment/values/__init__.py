"""Inputs and outputs of function cases: their types, notation and encoding."""
