"""Transient compression: a skill folder of its own for one entry, with the source left as it is."""
