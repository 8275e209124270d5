"""`skillzip.lock`: the record of what `--fix` removed, and where each removal's witness stands."""
