"""Bytes in: fetching, finding, parsing and cleaning feeds."""
