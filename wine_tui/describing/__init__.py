"""What each cluster is like, in the table's own terms."""
