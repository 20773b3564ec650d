PYTHON ?= python3

.PHONY: demo serve test test-layers test-programs test-bundles test-one-file test-quick lint bench interop

demo:
	$(PYTHON) -m fixtures demo

serve:
	$(PYTHON) -m fixtures serve

# Four runs share the cores. Each prints its output when it ends, so that they do not mix.
WHOLE_PROGRAMS = tests/test_docs.py tests/test_course.py tests/test_house.py tests/test_limits.py
PYTEST = output=$$(.venv/bin/python -m pytest -q -p no:cacheprovider $(1)); status=$$?; echo "$$output"; exit $$status

test: .venv/ready
	@$(MAKE) --no-print-directory --keep-going --jobs=4 test-layers test-programs test-bundles test-one-file

test-layers: .venv/ready
	@$(call PYTEST,$(addprefix --ignore=,tests/bundle $(WHOLE_PROGRAMS)))

test-programs: .venv/ready
	@$(call PYTEST,$(WHOLE_PROGRAMS))

test-bundles: .venv/ready
	@$(call PYTEST,tests/bundle)

# The behaviour tests again, against the one-file edition.
test-one-file: .venv/ready
	@mkdir -p build/edition
	@.venv/bin/python -m stdscrape bundle -o build/edition/stdscrape.py
	@export STDSCRAPE_EDITION="$(CURDIR)/build/edition" STDSCRAPE_CORPUS=none; $(call PYTEST,)

# The readers, without the public test sets.
test-quick: .venv/ready
	STDSCRAPE_CORPUS=none .venv/bin/python -m pytest -q $(addprefix tests/,encoding url values tree query html extract feeds guess)

# The package, and then the one-file library, in which a name may be missing or have two types;
# and a script with the part of the library that it needs.
lint: .venv-lint/ready
	.venv-lint/bin/ruff check .
	.venv-lint/bin/ruff format --check .
	.venv-lint/bin/mypy
	@mkdir -p build/library
	.venv-lint/bin/python -m stdscrape bundle --library -o build/library/one_file.py
	.venv-lint/bin/ruff check --select F821 build/library/one_file.py
	.venv-lint/bin/mypy --strict build/library/one_file.py
	@cp tests/bundle/typed_script.py build/library/
	.venv-lint/bin/python -m stdscrape bundle build/library/typed_script.py --library -o build/library/stdscrape.py
	cd build/library && ../../.venv-lint/bin/mypy --strict --config-file= typed_script.py stdscrape.py

# `make bench ONLY="parse tables"` runs some of the jobs.
bench: .venv-bench/ready
	.venv-bench/bin/python tests/bench/run.py $(ONLY)

# Our commands against real programs. `make interop ONLY="django trac"` runs some of them.
interop: .venv-interop/ready
	.venv-interop/bin/python tests/interop/run.py $(ONLY)

# Each tool has a venv of its own, so that the tests run where pytest is all there is.
.venv/ready: PACKAGES = pytest
.venv-lint/ready: PACKAGES = ruff==0.17.8 mypy==2.5.0
.venv-bench/ready: PACKAGES = -r tests/bench/peers.txt
.venv-bench/ready: tests/bench/peers.txt
.venv-interop/ready: PACKAGES = -r tests/interop/programs.txt
.venv-interop/ready: tests/interop/programs.txt
.venv/ready .venv-lint/ready .venv-bench/ready .venv-interop/ready: Makefile
	$(PYTHON) -m venv $(@D)
	$(@D)/bin/python -m pip install --quiet --disable-pip-version-check $(PACKAGES)
	touch $@
