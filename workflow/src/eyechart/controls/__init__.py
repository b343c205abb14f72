"""Control experiments, which fit classifiers of their own: shortcuts, look-alikes and seeded faults."""
