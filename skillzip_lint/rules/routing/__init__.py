"""Rules on links and paths that lead nowhere, or to the wrong place."""
