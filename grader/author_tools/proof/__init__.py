"""Measuring how well an assignment's cases test its solution."""
