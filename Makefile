# Every target sets up .venv first. Quarto, for the site and the README, comes from the PATH or,
# failing that, from conda-forge through micromamba.
PYTHON ?= python3
BIN := $(CURDIR)/.venv/bin
export PATH := $(BIN):$(PATH)
QUARTO := $(if $(shell command -v quarto),,micromamba run -p "$(CURDIR)/.quarto-env")

.PHONY: demo test lab docs export refresh readme lint check-sync check-wheel check-print coverage bench quarto

demo: .venv/.run
	"$(BIN)/yield-kmeans" demo

# The engine and the method run a second time, with Numba checking every index.
test: .venv/.dev
	"$(BIN)/python" tools/run_notebooks.py
	NUMBA_BOUNDSCHECK=1 "$(BIN)/python" tools/run_notebooks.py nbs/engine/*.ipynb nbs/method/*.ipynb nbs/tests/method.ipynb

lab: .venv/.dev
	"$(BIN)/jupyter" lab --LabApp.default_url=/lab/tree/nbs/guides/01_tutorial.ipynb $(LAB_OPTIONS)

# Quarto processes that run at once can lock each other out of their shared cache.
docs: .venv/.dev quarto
	rm -rf _proc
	$(QUARTO) nbdev-docs --n-workers 1
	"$(BIN)/python" tools/index_site.py
	"$(BIN)/python" tools/check_site.py

# Modules are deleted first, because export leaves those whose notebook is gone.
export: .venv/.dev
	find yield_kmeans -name '*.py' -delete
	"$(BIN)/nbdev-export"

# Export, then run the notebooks (all, or NBS="...") and store their outputs.
refresh: export
	"$(BIN)/python" tools/run_notebooks.py --save $(NBS)
	"$(BIN)/nbdev-clean"

readme: .venv/.dev quarto
	rm -rf _proc
	$(QUARTO) nbdev-readme

lint: .venv/.dev
	"$(BIN)/ruff" check .
	"$(BIN)/ruff" format --check .
	"$(BIN)/mypy"

check-sync: export readme
	git diff --exit-code -- yield_kmeans README.md index_files nbs/_quarto.yml
	test -z "$$(git ls-files --others --exclude-standard yield_kmeans index_files)"

check-wheel: .venv/.dev
	"$(BIN)/python" tools/check_wheel.py

check-print: .venv/.dev
	"$(BIN)/python" tools/check_print.py

coverage: .venv/.dev
	"$(BIN)/coverage" erase
	"$(BIN)/python" tools/run_notebooks.py --coverage
	"$(BIN)/coverage" combine --quiet
	"$(BIN)/coverage" report

# All the benchmarks, or BENCH="...". The public data's table needs DATA=folder.
BENCH ?= kmeans jobs recovery model check ablation larger_than_memory
bench: .venv/.bench .venv/intelex
	for name in $(BENCH); do "$(BIN)/python" benchmarks/$$name.py || exit 1; done
	"$(BIN)/python" benchmarks/public.py $(if $(DATA),"$(DATA)")

# nbdev looks for the site's settings in nbs/. A copy works where symbolic links do not.
quarto:
	cp _quarto.yml nbs/_quarto.yml
ifneq ($(QUARTO),)
	@command -v micromamba > /dev/null || { echo "Install Quarto (quarto.org) or micromamba."; exit 1; }
	test -x .quarto-env/bin/quarto || micromamba create -y -q -p "$(CURDIR)/.quarto-env" -c conda-forge quarto=1.9.38
endif

# scikit-learn-intelex, a peer in the benchmarks, does not install under Python 3.15.
.venv/intelex:
	PYENV_VERSION=3.14 python3.14 -m venv $@
	$@/bin/python -m pip install --quiet scikit-learn-intelex pandas pyarrow

EXTRAS_dev := [dev,dask]
EXTRAS_bench := [dask,bench]
.venv/.run .venv/.dev .venv/.bench: .venv/.%: settings.ini setup.py pyproject.toml
	test -x "$(BIN)/python" || $(PYTHON) -m venv .venv
	"$(BIN)/python" -m pip install --quiet --editable ".$(EXTRAS_$*)"
	touch $@
