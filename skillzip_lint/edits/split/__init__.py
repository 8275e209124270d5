"""`--split`: moving sections, word for word, out of a SKILL.md that is over its budget."""
