"""The experiments of Gadermayr and Uhl."""
