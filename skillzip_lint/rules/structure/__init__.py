"""Damage that edits leave in the headings, tables and fences of a document."""
