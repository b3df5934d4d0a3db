"""Moves the archive's state into and out of the database."""
