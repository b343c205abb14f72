"""What the Snakefile, its scripts and the launcher share. None of it imports Snakemake.

Its processes are short, and must say so before the libraries load. So every script imports `flow.job` first.
"""

from eyechart.core.lifetime import expect_short_life

expect_short_life()
