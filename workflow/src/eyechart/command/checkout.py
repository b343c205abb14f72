"""`make run` does what `snakemake --cores all` does in a checkout, with a progress bar and the answers."""

import sys
from pathlib import Path

from eyechart.command.launch import Launch
from eyechart.command.status import plain_errors

if __name__ == "__main__":
    with plain_errors():
        sys.exit(Launch({}, "config.yaml", Path()).run())
