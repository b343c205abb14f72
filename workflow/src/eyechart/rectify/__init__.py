"""Letting the votes of its blocks overrule the label of an image."""
