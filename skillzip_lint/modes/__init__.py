"""What the commands beside `check` do: update, view, library and the judges of `--reword`."""
