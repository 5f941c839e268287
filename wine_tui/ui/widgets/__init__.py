"""The panels and bars."""
