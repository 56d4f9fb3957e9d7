# Each target first installs its missing dependencies. `make SETUP=:` leaves the system's packages alone.

SETUP ?= scripts/install-packages
PREFIX ?= $(or $(CONDA_PREFIX),/usr/local)
JOBS ?= $(shell getconf _NPROCESSORS_ONLN)
PYTHON := $(CURDIR)/build/venv/bin/python
CONFIGURE := cmake -S . -G Ninja --log-level=WARNING $(if $(CONDA_PREFIX),-DCMAKE_PREFIX_PATH=$(CONDA_PREFIX))
BENCHMARKS ?= netrex infer scaling
DEMO := build/demo

.PHONY: program demo install install-r wheel development test lint sanitize bench reproduce clean

program:
	@$(SETUP) build
	$(CONFIGURE) -B build
	cmake --build build -j $(JOBS) --target regwire

demo: program
	build/regwire simulate -o $(DEMO)/data --overwrite
	build/regwire infer -e $(DEMO)/data/expression.tsv -p $(DEMO)/data/prior.tsv \
	  --groups $(DEMO)/data/samples.tsv -o $(DEMO)/run --overwrite
	build/regwire evaluate $(DEMO)/run/edges.tsv --gold $(DEMO)/data/gold.tsv --prior $(DEMO)/data/prior.tsv
	@echo "Open $(DEMO)/run/report.html in a browser."

install: program
	cmake --install build --prefix $(PREFIX)

install-r: program
	@$(SETUP) r
	R CMD INSTALL r

wheel: program
	scripts/wheel

build/venv/ready: pyproject.toml .python-version
	@$(SETUP) build test
	python$(file <.python-version) -m venv --clear build/venv
	$(PYTHON) -m pip install --quiet --group lint
	touch $@

# The program, the C++ tests and the Python package, all in build/.
development: build/venv/ready
	@$(SETUP) build test
	$(CONFIGURE) -B build -DREGWIRE_TESTS=ON -DREGWIRE_PYTHON=ON -DPython_EXECUTABLE=$(PYTHON)
	cmake --build build -j $(JOBS)

test: development
	ctest --test-dir build --output-on-failure
	$(PYTHON) -m pytest -q -n $(JOBS) --dist loadfile

lint: development
	@$(SETUP) lint
	JOBS=$(JOBS) scripts/lint

sanitize:
	@$(SETUP) build test
	$(CONFIGURE) -B build-sanitize -DCMAKE_BUILD_TYPE=None -DREGWIRE_SANITIZE=ON -DREGWIRE_TESTS=ON
	cmake --build build-sanitize -j $(JOBS) --target regwire_tests
	ctest --test-dir build-sanitize --output-on-failure

# These two need REGWIRE_DATA; see docs/benchmarks.md.
bench: development
	for name in $(BENCHMARKS); do PYTHONPATH=build/python $(PYTHON) bench/$$name.py || exit; done

reproduce: development
	PYTHONPATH=build/python $(PYTHON) -m bench.reproduce

clean:
	rm -rf build build-sanitize
