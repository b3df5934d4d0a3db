"""The account pages. Each calls a service."""
