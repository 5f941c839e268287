"""What the app shows and how keys change it. Nothing here imports Textual."""
