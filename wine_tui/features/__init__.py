"""From a table's columns to the points that k-means clusters."""
