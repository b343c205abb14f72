"""The Snakefile, its scripts and the launcher share this package. None of it imports Snakemake.

Its processes are short-lived, which must be declared before the libraries load. That is why every
script imports `flow.job` first.

Work on pictures is split by mode, except as `Plan.askings` says, so adding a mode computes that mode alone.
Starting a job costs about a second, so the cheap stages have one job each.
"""

from eyechart.core.lifetime import expect_short_life

expect_short_life()
