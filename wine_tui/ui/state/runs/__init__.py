"""Starting a run, following its steps, and remembering the runs that have ended."""
