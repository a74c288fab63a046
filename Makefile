# Needs only Python 3.11+ and make: uv goes into .tools, everything else into .venv.
PYTHON ?= python3
UV := .tools/bin/uv
BIN := .venv/bin
INSTALL := $(UV) pip install --quiet --python .venv --constraint requirements.lock

export UV_SYSTEM_CERTS := 1
# The tests start many processes, and each would compile every library again.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: demo install test quick lint bench lock

demo: .venv/.product ## Answer a question about the sample catalogue
	PINCITE_HOME=.cache/demo $(BIN)/pincite ask "How much does the MAISON corner sofa weigh?" examples/catalogue.pdf

install: .venv/.development ## Everything that development and deployment need

test: install ## Every test
	$(BIN)/pytest -q -n 3 --dist loadfile --no-loadscope-reorder

quick: install ## The tests that start no server, browser or CDK
	$(BIN)/pytest -q -n 2 -m "not slow"

lint: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: install ## make bench DATA=folder; see docs/benchmarks.md
	$(INSTALL) --group peers
	$(BIN)/python -m benchmarks --data "$(DATA)"

lock: $(UV) ## Pin the newest versions that pyproject.toml allows
	$(UV) pip compile --quiet --upgrade --universal --python-version 3.11 --no-header --no-annotate \
		pyproject.toml --all-extras --group dev --group lambda --group peers --output-file requirements.lock

$(UV):
	$(PYTHON) -m venv .tools
	.tools/bin/pip install --quiet --constraint requirements.lock uv

$(BIN)/python: | $(UV)
	$(UV) venv --quiet --python "$$(.tools/bin/python -c 'import sys; print(sys._base_executable)')" .venv

.venv/.product: pyproject.toml requirements.lock | $(BIN)/python
	$(INSTALL) --editable .
	touch $@

.venv/.development: pyproject.toml requirements.lock | $(BIN)/python
	$(INSTALL) --editable ".[aws,onnx,ocr,layout,mcp]" --group dev
	touch $@
