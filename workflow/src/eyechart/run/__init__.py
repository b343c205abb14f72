"""The workflow and `eyechart.test` share the set-up of a run and its stages."""
