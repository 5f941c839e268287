"""Flat views of the points, for the app's plot and the page."""
