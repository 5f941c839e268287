"""Looking through the rows of the run on screen, in the table and in the plot."""
