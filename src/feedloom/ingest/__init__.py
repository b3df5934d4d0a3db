"""Brings posts in: fetches feeds, parses them and cleans their HTML."""
