"""Judging a change rather than a whole repository: `--staged`, `--base` and baselines."""
