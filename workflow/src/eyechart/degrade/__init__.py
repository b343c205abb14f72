"""Framing, and the levels of each degradation."""
