"""Polls and backfills, which join the HTTP client to the pool of parser processes."""
