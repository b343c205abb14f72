"""Local models, which score every cell of a picture and judge it by the worst. They find small defects.

- `examples` takes each image clean and under one mode up to level 4, and both mirrored as far as the
  relations allow.
- `good_cells` gives the whitened distance to the nearest of 2,000 good cells. It is also a candidate where
  there is one kind of defect.
- `teaching` fits a `cell_network` to the defects, in four rounds. Without a mask, it starts from the cells
  that are furthest from good ones.
- `threshold` is a logistic regression on the scores of the inner folds, whose networks together are the one
  that ships.
"""
