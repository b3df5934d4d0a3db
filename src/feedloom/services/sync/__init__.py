"""Decides what is due, polls it, and curates what arrives."""
