"""Where files come from. All reading goes through a `Tree`."""
