"""What can be said of clusters: how many there are, whether they are real, what each is like."""
