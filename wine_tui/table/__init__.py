"""A table of typed columns, and the role that each plays."""
