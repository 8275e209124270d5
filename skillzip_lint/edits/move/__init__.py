"""Moving a section to a file of its own, with its links."""
