"""These control experiments fit classifiers of their own: shortcuts, look-alikes and seeded faults."""
