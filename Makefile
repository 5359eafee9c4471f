# Every target installs what it needs into .venv.
PYTHON ?= python3
BIN := .venv/bin
INSTALLED := .venv/.installed
DEMO := build/demo
BUNDLES := $(or $(EDGE_CASE_KEEP_BUNDLES),build/test-bundles)
FIXTURES := build/sdk-fixtures
NOTHING := $(CURDIR)/build/nothing
# This checkout's code is what runs, even if .venv is shared with another.
export PYTHONPATH := $(CURDIR)

.PHONY: demo test test-quick lint install test-android test-ios sdk-fixtures
.PHONY: test-bundle main-bundles variant-bundles $(INSTALLED)

demo: $(INSTALLED)
	rm -rf $(DEMO)
	$(BIN)/edge-case export small --out $(DEMO)/bundle
	$(BIN)/edge-case samples $(DEMO)/pictures
	$(BIN)/edge-case adapt $(DEMO)/bundle $(DEMO)/pictures/teach --find --out $(DEMO)/me.profile
	$(BIN)/edge-case predict $(DEMO)/bundle $(DEMO)/me.profile $(DEMO)/pictures/ask
	$(BIN)/edge-case find $(DEMO)/bundle $(DEMO)/me.profile $(DEMO)/pictures/find --draw $(DEMO)/found

test: $(INSTALLED)
	$(BIN)/pytest

# It cannot come to depend on a download or on the shared folder, since it is shown neither.
test-quick: $(INSTALLED)
	HF_HUB_OFFLINE=1 HF_HUB_CACHE=$(NOTHING) EDGE_CASE_SHARED=$(NOTHING) $(BIN)/pytest --quick

test-android: sdk-fixtures
	EDGE_CASE_FIXTURES=$(abspath $(FIXTURES)) android_demo/check.sh

test-ios: sdk-fixtures
	EDGE_CASE_FIXTURES=$(abspath $(FIXTURES)) ios_demo/check.sh

sdk-fixtures: test-bundle
	rm -rf $(FIXTURES)
	$(BIN)/python -m tests.sdk_fixtures write $(FIXTURES) $(BUNDLES)

# In two groups, which `make --jobs=2` exports side by side.
test-bundle: main-bundles variant-bundles

main-bundles: $(INSTALLED)
	$(BIN)/python -m tests.bundles own tiny

variant-bundles: $(INSTALLED)
	$(BIN)/python -m tests.bundles none se film plain tri-m

lint: $(INSTALLED)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

install: $(INSTALLED)

# The file holds the part of pyproject.toml that was installed, so that a checkout's new file times
# and a tool's new settings install nothing. uv installs torch several times faster than pip does.
REQUIREMENTS := sed '/^\[tool\./,$$d' pyproject.toml
$(INSTALLED):
	@$(REQUIREMENTS) | cmp -s - $@ || { \
		echo "Installing into .venv" && \
		{ test -d .venv || $(PYTHON) -m venv .venv; } && \
		{ test -x $(BIN)/uv || $(BIN)/python -m pip install --quiet uv; } && \
		$(BIN)/uv pip install --quiet --python $(BIN)/python --editable ".[dev]" && \
		$(REQUIREMENTS) >$@; }
