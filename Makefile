PYTHON ?= python3
BIN = .venv/bin
INSTALL = $(BIN)/python -m pip install --quiet --disable-pip-version-check
SOURCES = setup.cfg setup.py $(wildcard mtrain_markup/native/*.* mtrain_markup/native/*/*)
# Debian's names for the programs that some tests need, and skip without.
TEST_PROGRAMS = aapt apertium apertium-eng-spa chromium firefox-esr gettext hugo
TEST_PARSERS = @formatjs/icu-messageformat-parser@3.5.23 @intlify/message-compiler@11.4.2
# These get an environment of their own, since MyST would hold back our parser of Markdown.
TEST_GENERATORS = 'mkdocs<2' 'mkdocs-material<10' 'mkdocs-autorefs<2' 'myst-parser<6' 'sphinx<10'

.PHONY: demo test test-neural test-programs lint clean

demo: .venv/installed
	$(BIN)/mtrain-markup train corpora/sample de en --tune 60 -o demo-engine --force
	@$(BIN)/mtrain-markup translate demo-engine -i corpora/demo.de -o demo-engine/demo.en
	@awk '{ getline translation < "demo-engine/demo.en"; print "\nde: " $$0 "\nen: " translation }' corpora/demo.de

test: .venv/installed-dev
	PATH="$$PATH:$(CURDIR)/build/generators/bin" \
	$(BIN)/python -m pytest -q --numprocesses auto --maxprocesses 4 --dist worksteal --ignore tests/neural -m "not neural"

test-neural: .venv/installed-neural
	$(BIN)/python -m pytest -q -m neural

test-programs:
	@dpkg -s $(TEST_PROGRAMS) >/dev/null 2>&1 || { \
		echo "Installing $(TEST_PROGRAMS)"; \
		apt-get update -qq && apt-get install -y -qq --no-install-recommends $(TEST_PROGRAMS) >/dev/null; }
	@if command -v npm >/dev/null; then \
		npm install --silent --no-save --ignore-scripts --prefix build/oracles $(TEST_PARSERS); fi
	@$(PYTHON) -m venv build/generators
	@build/generators/bin/python -m pip install --quiet --disable-pip-version-check --no-compile $(TEST_GENERATORS)

# mypy checks the neural code against torch's own types.
lint: .venv/installed-neural
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

$(BIN)/python:
	@echo "Making a Python environment in .venv"
	@$(PYTHON) -m venv .venv

.venv/installed: $(SOURCES) | $(BIN)/python
	@echo "Installing the dependencies and compiling the C++ extension. This takes a few minutes, the first time only."
	$(INSTALL) --editable .
	@touch $@

# Asked for by name, the installed package gains an extra without being compiled again.
.venv/installed-dev: .venv/installed
	@echo "Installing the test tools"
	$(INSTALL) 'mtrain-markup[dev]'
	@touch $@

.venv/installed-neural: .venv/installed-dev
	@echo "Installing torch and transformers, which can be several gigabytes"
	$(INSTALL) 'mtrain-markup[neural]' torch==2.13.0
	@touch $@

clean:
	rm -rf .venv build demo-engine *.egg-info mtrain_markup/*.so
