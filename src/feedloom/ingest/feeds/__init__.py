"""Feeds: finding them in web pages, and parsing RSS, Atom and JSON Feed into items."""
