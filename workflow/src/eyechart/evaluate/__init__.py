"""The pure parts of the analysis: Predictions and the truth in, tables out. Nothing here runs a model."""
