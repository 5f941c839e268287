"""The Textual app. `state` holds what is shown, `plot` draws, and the rest are widgets."""
