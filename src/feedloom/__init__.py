"""Gathers posts from many blogs, keeps each once and for good, and publishes them."""

__version__ = "0.1.0"
