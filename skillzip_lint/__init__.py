"""A linter and safe fixer for agent skill bundles."""

__version__ = "0.1.0"
