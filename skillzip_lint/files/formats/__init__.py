"""The files that users commit: the lock and the verdicts."""
