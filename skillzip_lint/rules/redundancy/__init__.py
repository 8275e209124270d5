"""Rules on text that is said twice, or whose copies differ."""
