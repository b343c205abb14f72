"""What the Snakefile, its scripts and the launcher share. None of it imports Snakemake.

Its processes are short, and sweeping the libraries' objects while they load would be a quarter of their time.
So every script imports `flow.job` first.
"""

import gc

gc.set_threshold(200_000)
