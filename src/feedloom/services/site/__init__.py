"""Finds, opens, reconciles, backs up and monitors a site."""
