"""This presents the answers as summary.json, in words, and as a page."""
