# The jobs' environment under `--sdm conda`. The library itself comes from the workflow that starts them.
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.11
  - pip
