"""Plumbing for files: what kind a file is, writing it whole or not at all, and CSV for spreadsheets."""
