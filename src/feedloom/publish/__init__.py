"""Writes the outputs: the site, the Markdown and the archive."""
