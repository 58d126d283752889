# Every target sets up what it needs, under .env/ and build/. See docs/development.md.
CONDA ?= $(firstword $(foreach tool,micromamba mamba conda,$(shell command -v $(tool))))
ROUTE ?= $(if $(CONDA),conda,venv)

ENV := .env/$(ROUTE)
BUILD := build/$(ROUTE)
RUN := scripts/run $(ROUTE)
PIP := $(RUN) python -m pip install --quiet
JOBS := $(shell getconf _NPROCESSORS_ONLN)

# Source directories are listed too, so that deleting a file counts as a change.
CORE := $(shell find cpp/core)
R_PACKAGE := $(shell find r_compat \( -name tests -o -name objects -o -name '*.so' \) -prune -o -print)
PYTHON_PACKAGE := CMakeLists.txt $(shell find cpp/python) \
	$(shell find vectorforge_py -type f ! -name '*.pyc')

.PHONY: demo test lint bench setup
demo: setup
	$(RUN) python examples/demo.py

test: setup
	$(RUN) python -m pytest $(ARGS)
	$(RUN) Rscript -e 'testthat::test_local("r_compat", load_package = "installed", reporter = "check")'

lint: setup
	$(RUN) ruff check
	$(RUN) ruff format --check
	$(RUN) mypy
	$(RUN) lint-imports
	git ls-files '*.cpp' '*.hpp' | xargs $(RUN) clang-format --dry-run --Werror
	$(RUN) Rscript scripts/lint.R $$(git ls-files '*.R')

bench: setup $(ENV)/bench.done
	$(RUN) python -m benchmarks $(ARGS)

setup: $(ENV)/python.done $(ENV)/r.done

.env/conda/programs.done: environment.yml
	CONDA_ALWAYS_YES=true MAMBA_ALWAYS_YES=true $(or $(CONDA),conda) env \
		$(if $(wildcard $(@D)/conda-meta),update,create) --quiet --prefix "$(CURDIR)/$(@D)" --file $<
	touch $@

.env/venv/programs.done: scripts/system-packages
	$<
	python3 -m venv $(@D)
	touch $@

$(ENV)/libraries.done: $(ENV)/programs.done pyproject.toml
	$(PIP) "pip>=25.1"
	$(PIP) --group build --group test --group lint
	touch $@

$(ENV)/bench.done: $(ENV)/libraries.done
	$(PIP) --group bench
	touch $@

# The conda environment has its own rpy2.
$(ENV)/python.done: $(ENV)/libraries.done $(CORE) $(PYTHON_PACKAGE) $(R_PACKAGE)
	$(PIP) --no-build-isolation -Cbuild-dir=$(BUILD)/python ".$(if $(filter venv,$(ROUTE)),[r])"
	touch $@

# R compiles in place, so each route works on a copy and keeps its own objects.
$(ENV)/r.done: $(ENV)/programs.done $(CORE) $(R_PACKAGE)
	mkdir -p $(BUILD)/r $(ENV)/r-library
	find $(BUILD)/r -type f ! -name '*.[od]' -delete
	tar -chf - --exclude objects --exclude '*.so' -C r_compat . | tar -xf - -C $(BUILD)/r
	$(RUN) env MAKEFLAGS="-s -j$(JOBS)" R CMD INSTALL --library=$(ENV)/r-library $(BUILD)/r
	touch $@
