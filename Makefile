PYTHON ?= python3
BIN = .venv/bin
SOURCES = setup.cfg setup.py $(wildcard mtrain_markup/native/*.* mtrain_markup/native/*/*)

.PHONY: demo test lint clean

demo: .venv/installed
	$(BIN)/mtrain-markup train corpora/sample de en --tune 60 -o demo-engine --force
	@$(BIN)/mtrain-markup translate demo-engine -i corpora/demo.de -o demo-engine/demo.en
	@awk '{ getline translation < "demo-engine/demo.en"; print "\nde: " $$0 "\nen: " translation }' corpora/demo.de

test: .venv/installed-dev
	$(BIN)/python -m pytest -q

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/installed: $(SOURCES) | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable .
	@touch $@

.venv/installed-dev: $(SOURCES) | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable '.[dev]'
	@touch $@ .venv/installed

clean:
	rm -rf .venv build demo-engine *.egg-info mtrain_markup/*.so
