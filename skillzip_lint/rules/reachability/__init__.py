"""Rules on files that no route leads to."""
