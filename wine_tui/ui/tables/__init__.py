"""What each table holds, a column at a time and only for the rows asked. No Textual here."""
