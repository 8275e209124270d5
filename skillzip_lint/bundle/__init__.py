"""A skill bundle: its files, its entry contracts and the graph of routes between them."""
