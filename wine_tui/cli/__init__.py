"""The `wine-tui` command, and a run without the app."""
