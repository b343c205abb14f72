"""From Predictions and the truth to tables, in the same way for every subject."""
