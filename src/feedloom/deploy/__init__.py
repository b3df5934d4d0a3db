"""Puts a built site on a host, and an archive in its git repository."""
