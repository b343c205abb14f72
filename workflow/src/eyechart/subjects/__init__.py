"""Trained classifiers of every kind behind one interface, and what their answers mean."""
