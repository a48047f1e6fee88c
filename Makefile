# Each target installs what it lacks under .tools/ and node_modules/, and prefers what is already on PATH.
export PATH := $(CURDIR)/.tools/rust/bin:$(CURDIR)/.tools/bin:$(PATH):$(CURDIR)/node_modules/.bin
TRUNK_FLAGS := --release --offline --skip-version-check
PORT ?= 8080
SEEDS ?= 1 200

.PHONY: serve site test lint conformance tools

serve: tools
	env trunk serve $(TRUNK_FLAGS) --port $(PORT)

site: tools
	env trunk build $(TRUNK_FLAGS)

lint: tools
	scripts/setup.sh linters
	env cargo fmt --all --check
	env cargo clippy --locked --workspace --all-targets -- -D warnings
	env cargo clippy --locked --package placeground-www --target wasm32-unknown-unknown -- -D warnings
	npm run lint
	npm run typecheck
	cd tests/recorder && ../../.tools/python/bin/ruff check . && ../../.tools/python/bin/ruff format --check .
	cd tests/recorder && ../../.tools/python/bin/mypy .
	env shellcheck scripts/*.sh tests/recorder/*.sh .ci/run

test: lint site
	scripts/setup.sh browser
	env cargo test --locked --workspace --profile checked
	env cargo build --locked --release
	npm test

# Records fresh scenarios from a real Nomad server, and compares. SEEDS is the first and the last.
conformance:
	tests/recorder/fresh.sh $(SEEDS)

tools:
	scripts/setup.sh build
