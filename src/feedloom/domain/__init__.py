"""Records and rules. They use only the standard library, do no I/O, and are given the time."""
