"""Rules on files that must work when they are loaded alone."""
