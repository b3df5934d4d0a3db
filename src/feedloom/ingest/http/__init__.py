"""Requests: one client, which is guarded against private addresses and polite to servers."""
