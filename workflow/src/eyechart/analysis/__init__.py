"""From Predictions and the truth to Results: the tables, the findings about each subject, and the check."""
