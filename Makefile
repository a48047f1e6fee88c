# Each target installs what it lacks under .tools/ and node_modules/, and prefers what is already on PATH.
export PATH := $(CURDIR)/.tools/rust/bin:$(CURDIR)/.tools/bin:$(PATH):$(CURDIR)/node_modules/.bin
TRUNK_FLAGS := --release --offline --skip-version-check
PORT ?= 8080
SEEDS ?= 1 200

.PHONY: serve site package test lint conformance tools

serve: tools
	env trunk serve $(TRUNK_FLAGS) --port $(PORT)

site: tools
	env trunk build $(TRUNK_FLAGS)

package: tools
	env node www/npm/build.js

lint: tools
	scripts/setup.sh linters
	env cargo fmt --all --check
	env cargo clippy --locked --workspace --all-targets -- -D warnings
	env cargo clippy --locked --package placeground-www --package placeground-npm --target wasm32-unknown-unknown -- -D warnings
	npm run lint
	npm run typecheck
	tests/recorder/lint.sh
	env shellcheck --external-sources --source-path=SCRIPTDIR scripts/*.sh tests/recorder/*.sh .ci/run

test: lint site package
	scripts/setup.sh browser
	env cargo test --locked --workspace --profile checked
	env cargo build --locked --release
	npm test

# Records fresh scenarios from a real scheduler, and compares. SEEDS is the first and the last; SYSTEM may be kubernetes.
conformance:
	tests/recorder/fresh.sh $(SYSTEM) $(SEEDS)

tools:
	scripts/setup.sh build
