"""Choosing K, and the verdict on a clustering."""
