"""Gadermayr and Uhl, "Degradation adaptive texture classification" (2014)."""
