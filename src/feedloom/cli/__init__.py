"""Thin commands: each reads its arguments, calls a service and prints the result."""
