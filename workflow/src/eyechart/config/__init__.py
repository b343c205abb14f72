"""Settings: the defaults, overlaid by the user's, and checked before any job starts."""
