PYTHON ?= python3

.PHONY: demo serve test lint bench

demo:
	$(PYTHON) -m fixtures demo

serve:
	$(PYTHON) -m fixtures serve

test: .venv/ready
	.venv/bin/python -m pytest

lint: .venv-lint/ready
	.venv-lint/bin/ruff check .
	.venv-lint/bin/ruff format --check .
	.venv-lint/bin/mypy

# `make bench ONLY="parse tables"` runs some of the jobs.
bench: .venv-bench/ready
	.venv-bench/bin/python tests/bench/run.py $(ONLY)

# Each tool has a venv of its own, so that the tests run where pytest is all there is.
.venv/ready: PACKAGES = pytest
.venv-lint/ready: PACKAGES = ruff==0.17.8 mypy==2.5.0
.venv-bench/ready: PACKAGES = -r tests/bench/peers.txt
.venv-bench/ready: tests/bench/peers.txt
.venv/ready .venv-lint/ready .venv-bench/ready: Makefile
	$(PYTHON) -m venv $(@D)
	$(@D)/bin/python -m pip install --quiet --disable-pip-version-check $(PACKAGES)
	touch $@
