"""Rules on tokens and budgets."""
