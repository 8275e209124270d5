"""Text that stands more than once in a bundle, and what may be done about it."""
