"""From degraded images to features and degradation measures."""
