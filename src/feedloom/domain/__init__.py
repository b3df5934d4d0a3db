"""Records and decisions: standard library only, no I/O, the time passed in."""
