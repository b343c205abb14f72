"""Turning a folder, a sheet, a download or generated textures into one manifest."""
