# Every target installs what it needs into .venv.
PYTHON ?= python3
BIN := .venv/bin
INSTALLED := .venv/.installed
DEMO := build/demo
BUNDLES := build/test-bundles
FIXTURES := build/sdk-fixtures
EXPORT_SOURCES := $(shell find edge_case/runtime edge_case/model edge_case/export -name '*.py')

.PHONY: demo test lint install test-bundle test-android test-ios sdk-fixtures

demo: $(INSTALLED)
	rm -rf $(DEMO)
	$(BIN)/edge-case export small --out $(DEMO)/bundle
	$(BIN)/edge-case samples $(DEMO)/pictures
	$(BIN)/edge-case adapt $(DEMO)/bundle $(DEMO)/pictures/teach --out $(DEMO)/me.profile
	$(BIN)/edge-case predict $(DEMO)/bundle $(DEMO)/me.profile $(DEMO)/pictures/ask

test: $(INSTALLED)
	$(BIN)/pytest

test-android: sdk-fixtures
	EDGE_CASE_FIXTURES=$(abspath $(FIXTURES)) android_demo/check.sh

test-ios: sdk-fixtures
	EDGE_CASE_FIXTURES=$(abspath $(FIXTURES)) ios_demo/check.sh

sdk-fixtures: test-bundle
	rm -rf $(FIXTURES)
	$(BIN)/python -m tests.sdk_fixtures write $(FIXTURES) $(BUNDLES)

# In two groups, which `make --jobs=2` exports side by side.
test-bundle: $(BUNDLES)/tiny/manifest.json $(BUNDLES)/tri-m/manifest.json

$(BUNDLES)/tiny/manifest.json: $(INSTALLED) $(EXPORT_SOURCES) tests/models.py
	$(BIN)/python -m tests.models $(BUNDLES) own tiny

$(BUNDLES)/tri-m/manifest.json: $(INSTALLED) $(EXPORT_SOURCES) tests/models.py
	$(BIN)/python -m tests.models $(BUNDLES) none se film plain tri-m

lint: $(INSTALLED)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

install: $(INSTALLED)

# uv installs torch several times faster than pip does.
$(INSTALLED): pyproject.toml
	test -d .venv || $(PYTHON) -m venv .venv
	test -x $(BIN)/uv || $(BIN)/python -m pip install --quiet uv
	$(BIN)/uv pip install --quiet --python $(BIN)/python --editable ".[dev]"
	touch $@
