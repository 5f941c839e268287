"""A result in words, as a page, and as files."""
