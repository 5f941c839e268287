"""What the terminal can do, and writing to it."""
