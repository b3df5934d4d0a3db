"""Writes, judges, finds and indexes posts."""
