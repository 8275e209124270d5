"""Rules on front matter, names and what hosts accept."""
