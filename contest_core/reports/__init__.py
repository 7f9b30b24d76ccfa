"""Results written out for people and for spreadsheets."""
