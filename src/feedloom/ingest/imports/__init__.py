"""Files that a user imports: blogrolls, platforms' exports, saved feeds and saved pages."""
