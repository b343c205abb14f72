"""The two papers' own experiments. The analysis tabulates them, and no decision rests on them."""
