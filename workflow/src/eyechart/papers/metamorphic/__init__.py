"""Xu et al., "Using metamorphic relations to verify and enhance Artcode classification" (2021)."""
