"""What all figures share: their style, and what they are drawn from."""
