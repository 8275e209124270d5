"""What a bundle costs an agent, in real tokens."""
