# Every target sets up what it needs: see scripts/with.
WITH := scripts/with
NODE_TEST := node --test --test-reporter=spec --test-concurrency=1

.NOTPARALLEL:
.PHONY: start tools build dev dist test test-redis bench fuzz types lint lint-web format \
	test-rust test-wasm test-package test-socket test-browser test-size test-hosts test-install

start: build
	@node pkg/dist/cli.js $(if $(PORT),--port $(PORT))

# Checks every tool first, so that a missing or old one stops the build before it has begun.
tools:
	@$(WITH) node wasm

build: tools types
	@$(WITH) wasm -- scripts/build-wasm release
	@$(WITH) node -- scripts/build-js

# The same outputs as `build` in seconds, with an unoptimised engine and no type definitions.
dev: tools
	@$(WITH) wasm -- scripts/build-wasm quick
	@$(WITH) node -- scripts/build-js

dist: build
	@scripts/dist

types:
	@mkdir -p pkg/wasm
	@$(WITH) rust -- cargo run -q -p pelscope-typescript >pkg/wasm/types.d.ts

test: build lint test-rust test-wasm test-package test-socket test-browser test-size test-hosts test-install

lint: lint-web
	$(WITH) rust -- cargo fmt --all --check
	$(WITH) rust -- cargo clippy --workspace --all-targets --all-features -- -D warnings
	$(WITH) rust -- cargo clippy -p pelscope-heap --target wasm32-unknown-unknown -- -D warnings
	$(WITH) rust -- cargo fmt --manifest-path tests/fuzz/Cargo.toml --check
	$(WITH) rust -- cargo clippy --manifest-path tests/fuzz/Cargo.toml --target-dir target \
		--locked --no-default-features -- -D warnings

# This and the test-* targets below check the last `make build` or `make dev`.
lint-web: types
	$(WITH) node -- biome check --error-on-warnings
	$(WITH) node -- tsc

format:
	$(WITH) rust -- cargo fmt --all
	$(WITH) node -- biome check --write

test-rust:
	$(WITH) rust -- cargo test --workspace

test-wasm: export WASM_BINDGEN_TEST_WEBDRIVER_JSON := $(CURDIR)/scripts/webdriver.json
test-wasm: export WASM_BINDGEN_TEST_TIMEOUT := 180
test-wasm:
	$(WITH) wasm browsers geckodriver -- \
		wasm-pack test --headless --chrome --firefox --mode no-install engine/binding

test-package:
	$(WITH) node -- $(NODE_TEST) tests/package/*.test.js

test-socket:
	$(WITH) node servers clients -- $(NODE_TEST) tests/socket/*.test.js

test-browser:
	$(WITH) node browsers -- $(NODE_TEST) tests/browser/*.test.js

test-size:
	$(WITH) node browsers -- $(NODE_TEST) tests/size/*.test.js

test-hosts:
	$(WITH) rust node browsers hosts -- $(NODE_TEST) tests/hosts/*.test.js

test-install:
	$(WITH) wasm node browsers -- $(NODE_TEST) tests/install/*.test.js

# RECORD=1 records the transcripts' replies from the real server.
test-redis: build
	$(WITH) rust servers -- cargo test -p pelscope-conformance --features live
	$(WITH) rust node servers -- $(NODE_TEST) tests/redis/*.test.js

bench: build
	$(WITH) node browsers servers peers -- node tests/bench/run.js

fuzz:
	$(WITH) rust fuzz -- tests/fuzz/run
