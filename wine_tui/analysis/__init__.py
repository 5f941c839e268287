"""Arrays in, plain values out: views of the data, choosing K, and describing clusters."""
