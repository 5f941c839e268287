"""From settings to a fitted model, and the model as a stored file."""
