"""A library of skills as one graph of sections. A plain check never imports this package."""
