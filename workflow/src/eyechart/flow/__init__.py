"""What the Snakefile, its scripts and the launcher share. None of it imports Snakemake."""
