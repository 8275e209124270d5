"""What every layer uses: errors, paths, lazy patterns, memos and terminal text."""
