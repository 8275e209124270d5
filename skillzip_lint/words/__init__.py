"""Every word list, by language. Code elsewhere matches them."""
