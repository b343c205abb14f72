"""Framing, and the nine levels of each degradation."""
