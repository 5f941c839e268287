"""Measures of how far points fall into groups. They know nothing of tables."""
