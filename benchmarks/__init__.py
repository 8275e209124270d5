"""Measurements of skillzip-lint beside other linters. Not part of the installed package."""
