"""Adds, removes, finds, imports and exports sources."""
