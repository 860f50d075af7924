# Each target makes its own environment, so it needs only Python 3.11+ and make.
PYTHON ?= python3
INSTALL = -m pip install --quiet --disable-pip-version-check --editable

.PHONY: demo test lint docs bench

demo: .venv-demo/ready
	.venv-demo/bin/fastrank demo

# ARGS go to pytest. EXTRAS=cuda adds the tests of the GPU kernel.
test: .venv-test/ready
	$(if $(EXTRAS),.venv-test/bin/python $(INSTALL) '.[$(EXTRAS)]')
	.venv-test/bin/python -m pytest $(ARGS)

lint: .venv-lint/ready
	.venv-lint/bin/ruff check .
	.venv-lint/bin/ruff format --check .
	.venv-lint/bin/mypy
	.venv-lint/bin/lint-imports

docs: .venv-docs/ready
	.venv-docs/bin/mkdocs build

# ARGS go to `python -m bench`. FASTRANK_DATA names the folder of real game files.
bench: .venv-bench/ready
	.venv-bench/bin/python -m bench $(ARGS)

.venv-%/ready: pyproject.toml
	$(PYTHON) -m venv $(@D)
	$(@D)/bin/python $(INSTALL) '.$(if $(filter-out demo,$*),[$*])'
	touch $@
