"""Artcodes: markers whose code is their topology. Read them, draw the reading, or generate new ones."""
