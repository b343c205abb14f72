"""The `eyechart` command."""
