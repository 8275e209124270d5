"""Where files come from and go to: folders, git, atomic writes and the stored formats."""
