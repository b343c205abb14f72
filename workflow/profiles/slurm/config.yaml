# `eyechart run --slurm`, or `snakemake --profile workflow/profiles/slurm`. See docs/cluster.md.
executor: slurm
jobs: 100
latency-wait: 60
slurm-status-command: squeue # Works without Slurm's accounting database.
