"""Watching the removals that the lock records, and putting them back."""
