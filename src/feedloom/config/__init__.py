"""Reads feedloom.toml and the environment into frozen settings."""
