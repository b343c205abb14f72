"""From a folder, a sheet, a download or generated textures to one manifest."""
