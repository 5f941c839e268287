"""Lloyd's algorithm on all rows, with the answers of a plain float64 loop."""
