"""Where a run starts. Nothing here has to be exact."""
