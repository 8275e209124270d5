"""The hook that an agent's host runs around each edit."""
