"""Pure functions that turn Predictions and the truth into tables. Nothing here runs a model."""
