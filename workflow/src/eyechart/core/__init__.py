"""What every layer shares: the truth, folds, predictions, scores and the typed settings."""
