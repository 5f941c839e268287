"""Files in, tables out, and the reverse."""
