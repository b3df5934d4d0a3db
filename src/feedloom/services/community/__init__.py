"""Accounts, submissions, moderation and the weekly ledger."""
