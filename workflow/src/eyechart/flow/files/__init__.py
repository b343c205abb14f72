"""The files between rules."""
