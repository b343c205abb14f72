"""This turns Predictions and the truth into Results: the tables, each subject's findings, and the check."""
