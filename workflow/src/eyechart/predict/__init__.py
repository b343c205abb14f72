"""Cross-validated predictions of images and their blocks."""
