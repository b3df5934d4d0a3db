"""Shares the polling among machines, through Procrastinate and PostgreSQL."""
