# Needs Python 3.11 or later. An existing .venv is only ever added to.
PYTHON ?= python3
BIN := .venv/bin
DEMO := UNCHART_HOME=build/demo UNCHART_DATABASE_URL= UNCHART_STORAGE_URL= UNCHART_BROKER_URL=

.PHONY: demo test lint cluster pins

demo: .venv/.installed
	$(DEMO) $(BIN)/unchart ingest examples
	$(DEMO) $(BIN)/unchart sql "select source, status, alt_text from figures order by source"
	$(DEMO) $(BIN)/unchart sql "select source, label, value, unit from chart_values where kind = 'pie'"
	@echo "Ask your own: UNCHART_HOME=build/demo $(BIN)/unchart sql 'select * from trusted_values'"

# The tests start hundreds of processes, which must not each compile the source anew.
# They often wait for servers, so it takes three at a time to fill two cores.
test: .venv/.installed-dev
	sh deploy/install-programs.sh test
	PYTHONDONTWRITEBYTECODE= $(BIN)/python -m pytest -n 3 --dist worksteal

lint: .venv/.installed-dev
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/mypy --config-file deploy/mypy-platforms.ini --platform win32 --cache-dir .mypy_cache/win32
	$(BIN)/mypy --config-file deploy/mypy-platforms.ini --platform darwin --cache-dir .mypy_cache/darwin
	$(BIN)/lint-imports

cluster: .venv/.installed
	sh deploy/install-programs.sh cluster
	exec $(BIN)/python -m deploy.local_cluster

pins:
	uv pip compile -q pyproject.toml --extra dev --universal --python-version 3.11 \
		--no-header --no-annotate -o constraints.txt

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "unchart needs Python 3.11 or later: make PYTHON=python3.11")'
	test -x $(BIN)/python || $(PYTHON) -m venv .venv
	test -x $(BIN)/pip || $(BIN)/python -m ensurepip --default-pip

.venv/.installed: pyproject.toml constraints.txt | $(BIN)/pip
	$(BIN)/pip install -q -c constraints.txt -e .
	touch $@

.venv/.installed-dev: pyproject.toml constraints.txt | $(BIN)/pip
	$(BIN)/pip install -q --no-compile -c constraints.txt -e '.[dev]'
	touch $@ .venv/.installed
