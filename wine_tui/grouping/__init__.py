"""`--by` and `--add`: from a file's rows to the table that is clustered."""
