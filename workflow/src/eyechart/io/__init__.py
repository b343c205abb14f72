"""Helpers that identify files, write them atomically and make CSV safe for spreadsheets."""
