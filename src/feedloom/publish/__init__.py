"""Records out: the site and the Markdown."""
