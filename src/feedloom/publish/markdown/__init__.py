"""The Markdown output, plain or for a static site generator."""
