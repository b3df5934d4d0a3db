"""Finds, explains, hides and imports posts."""
