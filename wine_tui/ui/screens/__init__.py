"""The main screen, and one file a view or dialog."""
