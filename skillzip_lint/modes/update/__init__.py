"""Continual compression: land a patch, then compress the part of the bundle that it affects."""
