"""Choosing among pipelines in inner folds, and scoring the choice in outer ones."""
