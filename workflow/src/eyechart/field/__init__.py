"""What pictures from the field suffer from, told by simulation on the user's own images."""
