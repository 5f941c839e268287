"""From a scene to lines of coloured characters. Nothing here imports Textual."""
