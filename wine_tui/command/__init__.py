"""The command line: its options, their parsing, and the command that repeats a result."""
