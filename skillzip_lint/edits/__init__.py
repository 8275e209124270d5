"""The edits that a fix can make. Rules offer them, and the engine applies them."""
