"""Markdown files as blocks, references and typed units, all with byte spans in the source."""
