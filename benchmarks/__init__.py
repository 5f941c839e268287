"""Side-by-side timings. docs/benchmarks.md gives the commands, the method and the figures."""
