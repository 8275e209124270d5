"""Edits that move text or leave a link in its place: capsules, modules and the like."""
