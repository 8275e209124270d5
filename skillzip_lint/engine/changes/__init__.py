"""The list of changes: what became of each passage of a bundle."""
