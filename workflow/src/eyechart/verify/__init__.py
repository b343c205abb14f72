"""Metamorphic relations, and whether a classifier keeps them."""
