"""Array operations, threads and checks that the rest of the engine shares."""
