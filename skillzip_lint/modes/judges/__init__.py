"""Getting verdicts: from a model, a coding agent or a person."""
