"""Posts from files: the platforms' exports, saved feeds and saved pages."""
