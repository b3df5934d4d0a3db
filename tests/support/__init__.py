"""Real parts for the tests: servers on loopback, sites in temporary folders, PostgreSQL."""
