"""Writing rows and centroids, whole or not at all."""
