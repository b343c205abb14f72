"""The typed settings, and reading them."""
