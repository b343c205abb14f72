# The jobs' environment under `--sdm conda`, with the pins of requirements.txt.
# The library itself comes from the workflow that starts the jobs.
channels:
  - conda-forge
dependencies:
  - python=3.11
  - pip
  - pip:
      - charset-normalizer==3.5.3
      - imagecodecs==2026.3.6
      - jinja2==3.1.6
      - matplotlib==3.11.2
      - numba==0.68.1
      - numpy==2.4.6
      - onnx==1.24.0
      - onnxruntime==1.32.0
      - opencv-python-headless==5.0.0.93
      - pandas==3.1.2
      - pillow==13.0.0
      - pillow-heif==1.9.0
      - pooch==1.9.0
      - pyarrow==27.0.0
      - pydantic==2.14.4
      - pyyaml==6.0.5
      - scikit-learn==1.9.1
      - scipy==1.17.1
      - statsmodels==0.15.0
      - tifffile==2026.3.3
