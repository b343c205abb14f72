"""Framing, and the levels of each degradation."""

from eyechart.degrade.single import at_level

__all__ = ["at_level"]
