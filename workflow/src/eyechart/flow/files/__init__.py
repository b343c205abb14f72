"""The files between rules.

They lie in `work/`, and each appears whole or not at all.

- `manifest.parquet` has a row per image, ordered by a digest of its pixels, so that names and formats change
  no result.
- `degraded/`, `features/` and `measures/` hold arrays by mode and shard. Level 1 is stored under `clean`
  alone. The pictures are compressed without loss, and are kept, or a new feature would rerun all others.
- `survey.npz` holds the user's images under random faults, and `field.json` the field's groups and their
  chains.
- `answers/` holds what trained models said, by mode and shard, not yet interpreted.
- `predictions/` and `votes/` hold Predictions by pipeline, and the votes of each pipeline's variants in outer
  and inner folds. So a new threshold refits nothing.
- `tables/` holds Parquet files, in a folder for each job.
"""
