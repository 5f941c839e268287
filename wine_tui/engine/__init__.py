"""Arrays in, steps out. NumPy only; docs/algorithm.md explains the method."""
