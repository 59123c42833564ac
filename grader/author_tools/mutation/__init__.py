"""Testing an assignment's cases with slightly wrong copies of its model solution."""
