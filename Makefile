# Every target sets up what it needs, under .env/ and build/. See docs/development.md.
CONDA ?= $(firstword $(foreach tool,micromamba mamba conda,$(shell command -v $(tool))))
ROUTE ?= $(if $(CONDA),conda,venv)

ENV := .env/$(ROUTE)
BUILD := build/$(ROUTE)
RUN := scripts/run $(ROUTE)
JOBS := $(shell getconf _NPROCESSORS_ONLN)
# Python compiles the modules that are imported, which are few of those that are installed.
PIP := $(RUN) python -m pip install --quiet --no-compile
IN_PARALLEL := --no-print-directory -j$(JOBS)

# R's package links the core that was compiled for Python. If this is empty, R compiles its own.
CORE_LIBRARY := $(CURDIR)/$(BUILD)/python/libvectorforge_core.a
# Precompiled headers shorten a fresh build. Turn them off to use ccache.
PRECOMPILE := ON

# A pytest marker expression for the tests to run, and a pattern for the R test files to leave out.
PYTEST_MARKERS := not big
R_TESTS_OMITTED := ^$$
QUICK_TIER := PYTEST_MARKERS="not big and not slow" R_TESTS_OMITTED="parsnip|caret|mlr3|running|ecosystem"

# Source directories are listed too, so that deleting a file counts as a change.
CORE := CMakeLists.txt $(shell find cpp/core)
R_PACKAGE := $(shell find r_compat \( -name tests -o -name objects -o -name '*.so' \) -prune -o -print)
PYTHON_PACKAGE := $(shell find cpp/python) $(shell find vectorforge_py -type f ! -name '*.pyc')
# The files that match the given patterns, committed or not, unless git ignores them.
files = $(wildcard $(shell git ls-files --cached --others --exclude-standard $(1)))

LINTS := lint-r lint-types lint-python lint-cpp lint-workflows docs
TESTS := test-python test-r test-cpp
.PHONY: demo check test test-all portability wheels lint bench setup tools $(LINTS) $(TESTS)

demo: setup
	$(RUN) python examples/demo.py

check: tools
	@$(MAKE) $(IN_PARALLEL) $(QUICK_TIER) $(TESTS) $(LINTS)

test: tools
	@$(MAKE) $(IN_PARALLEL) $(TESTS)

test-all:
	scripts/test-all $(ROUTE) $(STAGES)

portability: tools
	scripts/portability $(STAGES)

wheels:
	scripts/wheels

lint: tools
	@$(MAKE) $(IN_PARALLEL) $(LINTS)

bench: $(ENV)/bench.done setup
	$(RUN) python -m benchmarks $(ARGS)

test-python: tools
	$(RUN) python -m pytest -n auto -m "$(PYTEST_MARKERS)" $(ARGS)

test-r: setup
	$(RUN) Rscript scripts/test.R '$(R_TESTS_OMITTED)'

test-cpp: setup
	$(RUN) cmake --build $(BUILD)/python --target core_tests
	$(BUILD)/python/core_tests

lint-python: tools
	$(RUN) ruff check
	$(RUN) ruff format --check
	$(RUN) lint-imports --no-logo

lint-types: tools
	$(RUN) mypy

lint-cpp: tools
	@echo clang-format
	@$(RUN) clang-format --dry-run --Werror $(call files,'*.cpp' '*.hpp')

lint-workflows: tools
	$(RUN) check-jsonschema --builtin-schema vendor.github-workflows .github/workflows/*.yml
	$(RUN) cibuildwheel --print-build-identifiers --platform windows --archs AMD64 >/dev/null
	$(if $(filter conda,$(ROUTE)),$(RUN) actionlint)

# The strict build fails on a broken link or anchor.
docs: tools
	$(RUN) zensical build --strict --clean

lint-r: setup
	@echo lintr
	@$(RUN) Rscript scripts/lint.R $(call files,'*.R')

setup: $(ENV)/python.done $(ENV)/r.done

tools: setup $(ENV)/tools.done

.env/conda/programs.done: environment.yml
	CONDA_ALWAYS_YES=true MAMBA_ALWAYS_YES=true $(or $(CONDA),conda) env \
		$(if $(wildcard $(@D)/conda-meta),update,create) --quiet --prefix "$(CURDIR)/$(@D)" --file $<
	touch $@

.env/venv/programs.done: scripts/system-packages
	$<
	python3 -m venv $(@D)
	touch $@

# The conda environment has its own rpy2.
$(ENV)/libraries.done: $(ENV)/programs.done pyproject.toml
	$(PIP) "pip>=25.1"
	$(PIP) --group build --group demo $(if $(filter venv,$(ROUTE)),--group r)
	touch $@

# Waiting for python.done keeps two runs of pip from writing to the environment at once.
$(ENV)/tools.done: $(ENV)/libraries.done | $(ENV)/python.done
	$(PIP) --group test --group lint --group docs
	touch $@

$(ENV)/bench.done: $(ENV)/tools.done
	$(PIP) --group bench
	touch $@

$(ENV)/python.done: $(ENV)/libraries.done $(CORE) $(PYTHON_PACKAGE) $(R_PACKAGE)
	$(PIP) --no-build-isolation -Cbuild-dir=$(BUILD)/python -Ccmake.define.VECTORFORGE_TESTS=ON \
		-Ccmake.define.VECTORFORGE_PRECOMPILE=$(PRECOMPILE) .
	touch $@

# R compiles in place, so each route works on a copy and keeps its own objects.
$(ENV)/r.done: $(ENV)/programs.done $(CORE) $(R_PACKAGE) | $(ENV)/python.done
	mkdir -p $(BUILD)/r $(ENV)/r-library
	find $(BUILD)/r -type f ! -name '*.[od]' -delete
	tar -cf - --exclude objects --exclude core --exclude '*.so' -C r_compat . | tar -xf - -C $(BUILD)/r
	tar -cf - -C cpp core | tar -xf - -C $(BUILD)/r/src
	$(RUN) env MAKEFLAGS="-s -j$(JOBS)" VECTORFORGE_CORE_LIBRARY="$(CORE_LIBRARY)" \
		R CMD INSTALL --library=$(ENV)/r-library $(BUILD)/r
	touch $@
