PYTHON ?= python3
BIN = .venv/bin
PINS = uv pip compile --quiet --universal --fork-strategy fewest --python-version 3.11 --no-header --no-annotate

.PHONY: run test lint bench pins

run: .venv/ready
	$(BIN)/snakemake --cores all

test: .venv/ready-dev
	$(BIN)/pytest -n auto --dist loadfile

lint: .venv/ready-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/snakefmt --check Snakefile workflow/rules
	$(BIN)/snakemake --lint

bench: .venv/ready-dev
	$(BIN)/python benchmarks/speed.py

.venv/ready: envs/requirements.txt pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet -r envs/requirements.txt
	$(BIN)/pip install --quiet --no-deps --editable .
	touch $@

.venv/ready-dev: .venv/ready envs/requirements-dev.txt
	$(BIN)/pip install --quiet -r envs/requirements-dev.txt
	touch $@

# Needs uv. Afterwards, copy the new versions into envs/eyechart.yaml.
pins:
	$(PINS) pyproject.toml --extra onnx --extra slurm > envs/requirements.txt
	echo "-r requirements.txt" > envs/requirements-dev.txt
	$(PINS) pyproject.toml --all-extras | grep -vxFf envs/requirements.txt >> envs/requirements-dev.txt
