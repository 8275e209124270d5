"""The edits of `--reword`. Nothing here asks a model: it only reads recorded verdicts."""
