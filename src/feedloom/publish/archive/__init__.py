"""The archive: a Feedlify repository, and beside it the state that a site is restored from."""
