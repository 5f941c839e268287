"""File → table → features, and saving. Only this package imports polars, and only when needed."""
