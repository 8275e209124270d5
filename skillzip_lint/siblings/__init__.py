"""What skills have in common. It is imported only when `repeated-across-skills` is on."""
