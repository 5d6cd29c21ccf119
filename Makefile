# The commands are described in docs/development.md.

SHELL       := bash
.SHELLFLAGS := -o pipefail -c

BINARY   := build/bin/meetclub
DESKTOP  := build/bin/meetclub-desktop
TAGS     := desktop,production,webkit2_41,wv2runtime.browser
CONSOLE  := frontend/dist/index.html
MODULES  := frontend/node_modules/.package-lock.json
SCHEMA   := frontend/src/api/schema.d.ts
LINTER   := build/tools/golangci-lint-v2.15.0
LIVEKIT  := build/tools/livekit-server-v1.13.5
SCIM_TESTER := build/tools/scim2-tester-0.6.5
WEED     := build/tools/weed
NPM      := npm --prefix frontend --silent
# Debugging information would be a quarter of the binary, and slows the compiler. Stack traces do not need it.
NO_DWARF := -gcflags=all=-dwarf=false
GO_FLAGS := -trimpath $(NO_DWARF)
STRIP    := -s -w
# Property tests start from this seed, so a failure repeats. 0 draws a new one.
SEED     ?= 1
FOR      ?= 2m
PREFIX   ?= /usr/local

CONSOLE_SOURCES := $(shell find frontend/src frontend/public) frontend/index.html frontend/vite.config.ts

.PHONY: run build speech desktop desktop-windows install release bench fuzz test test-quick test-go test-console test-browsers test-peers lint format generate clean

run: build
	@echo "Starting the server. Ctrl+C stops it."
	$(BINARY) serve $(ARGS)

build: $(CONSOLE)
	@echo "Compiling $(BINARY). The first time takes a few minutes; later builds take seconds."
	@CGO_ENABLED=0 go build -v $(GO_FLAGS) -ldflags '$(STRIP)' -o $(BINARY) . 2>&1 | build/scripts/progress

desktop: $(CONSOLE)
	@build/scripts/needs desktop
	go build $(GO_FLAGS) -tags $(TAGS) -ldflags '$(STRIP)' -o $(DESKTOP) .

desktop-windows: $(CONSOLE)
	CGO_ENABLED=0 GOOS=windows go build $(GO_FLAGS) -tags $(TAGS) -ldflags '$(STRIP) -H windowsgui' -o $(DESKTOP).exe .

speech:
	@build/scripts/speech "$(MODEL)" "$(PORT)"

install: build
	mkdir -p "$(DESTDIR)$(PREFIX)/bin"
	install -m 755 $(BINARY) "$(DESTDIR)$(PREFIX)/bin/meetclub"

# A commit with no tag gets a snapshot's version.
release: $(CONSOLE)
	@build/scripts/needs release
	goreleaser release --clean --skip=publish,announce $$(git describe --exact-match --tags >/dev/null 2>&1 || echo --snapshot)

# -short leaves out the tests that start another program.
test-quick: test-console
	RAPID_SEED=$(SEED) go test -short -vet=off ./...

test: test-go test-console test-browsers

# Many tests wait for media in real time, so four run at once even on two cores. On a busy machine, the API's tests come
# near Go's default limit of ten minutes.
test-go:
	@build/scripts/needs test
	RAPID_SEED=$(SEED) go test -race -parallel 4 -timeout 20m $(NO_DWARF) ./...

test-console: $(MODULES)
	$(NPM) test

test-browsers: build
	@build/scripts/needs test
	$(NPM) run e2e -- --grep-invert @peers

test-peers: $(LIVEKIT) $(WEED) $(SCIM_TESTER) build $(if $(filter Linux,$(shell uname)),desktop)
	@build/scripts/needs peers
	build/scripts/peer-tests -race $(NO_DWARF)
	$(NPM) run e2e -- --grep @peers

bench: $(LIVEKIT) build
	@build/scripts/needs peers
	go run ./build/bench $(ONLY)

fuzz:
	build/scripts/fuzz $(FOR)

# The linter and vet get the flags of the two builds, so that they share their compiled packages.
lint: $(LINTER) $(MODULES)
	go mod tidy -diff
	@build/scripts/needs desktop
	GOFLAGS='$(GO_FLAGS)' $(LINTER) run --build-tags $(TAGS),peers
	CGO_ENABLED=0 go vet $(GO_FLAGS) .
	$(NPM) run lint
	@$(call write_schema,build/bin/schema.d.ts)
	@cmp -s build/bin/schema.d.ts $(SCHEMA) || { echo "$(SCHEMA) is out of date: run make generate"; exit 1; }

format: $(LINTER) $(MODULES)
	$(LINTER) fmt
	$(NPM) run format

generate: $(MODULES)
	@$(call write_schema,$(SCHEMA))

clean:
	rm -rf build/bin build/tools frontend/dist/* frontend/test-results

write_schema = mkdir -p build/bin && CGO_ENABLED=0 go run $(GO_FLAGS) . openapi > build/bin/openapi.json && \
	frontend/node_modules/.bin/openapi-typescript build/bin/openapi.json --default-non-nullable=false > $(1)

$(MODULES): frontend/package-lock.json
	@echo "Downloading the console's packages."
	$(NPM) ci

$(CONSOLE): $(MODULES) $(CONSOLE_SOURCES)
	@echo "Building the console."
	@$(NPM) run build -- --logLevel error

$(LINTER):
	GOBIN=$(CURDIR)/build/tools go install $(GO_FLAGS) github.com/golangci/golangci-lint/v2/cmd/golangci-lint@$(lastword $(subst -, ,$@))
	mv build/tools/golangci-lint $@

$(SCIM_TESTER):
	@build/scripts/needs python
	python3 -m venv $@
	$@/bin/pip install --quiet 'scim2-tester[httpx2]==$(lastword $(subst -, ,$@))' scim2-client==0.14.1 scim2-models==0.12.4 || { rm -r $@; exit 1; }

$(WEED):
	@build/scripts/seaweedfs 4.18

$(LIVEKIT):
	@echo "Compiling LiveKit. This takes some minutes, once."
	GOBIN=$(CURDIR)/build/tools go install $(GO_FLAGS) github.com/livekit/livekit-server/cmd/server@$(lastword $(subst -, ,$@))
	mv build/tools/server $@
