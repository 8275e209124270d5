"""What git knows: the index, older versions of files, and what a change touches."""
