"""Delimited and aligned text. All guessing about a file's layout is here."""
