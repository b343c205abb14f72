PYTHON ?= python3
BIN = .venv/bin
PINS = uv pip compile --quiet -c envs/limits.txt --universal --fork-strategy fewest --python-version 3.11 --no-header --no-annotate

.PHONY: run test test-hub lint bench schema pins

run: .venv/ready
	@$(BIN)/python -m eyechart.command.checkout

test: .venv/ready-dev
	$(BIN)/pytest -n auto --dist loadfile

# The tests that need torch, which takes several GB.
test-hub: .venv/ready-dev
	$(BIN)/pip install --quiet -r envs/requirements-hub.txt
	$(BIN)/pytest -n auto tests/test_hub.py tests/test_processors.py tests/test_torch.py

lint: .venv/ready-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-logo
	$(BIN)/snakefmt --check Snakefile workflow/rules
	$(BIN)/snakemake --lint

bench: .venv/ready-dev
	$(BIN)/python benchmarks/speed.py

schema: .venv/ready
	$(BIN)/python -m eyechart.settings.schema > workflow/schemas/config.schema.yaml

.venv/ready: envs/requirements.txt pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet -r envs/requirements.txt
	$(BIN)/pip install --quiet --no-deps --editable .
	$(BIN)/python -m compileall -q workflow/src
	touch $@

.venv/ready-dev: .venv/ready envs/requirements-dev.txt
	$(BIN)/pip install --quiet -r envs/requirements-dev.txt
	touch $@

# Needs uv. Afterwards, copy the new versions into envs/eyechart.yaml.
pins:
	$(PINS) pyproject.toml --extra onnx --extra slurm > envs/requirements.txt
	echo "-r requirements.txt" > envs/requirements-dev.txt
	$(PINS) pyproject.toml --extra onnx --extra slurm --extra dev | grep -vxFf envs/requirements.txt >> envs/requirements-dev.txt
