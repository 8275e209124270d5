"""The kernel of `--fix`: plan edits, apply them in memory, and keep what the audit passes."""
