# The commands are described in docs/development.md.

BINARY   := build/bin/meetclub
DESKTOP  := build/bin/meetclub-desktop
TAGS     := desktop,production,webkit2_41,wv2runtime.browser
CONSOLE  := frontend/dist/index.html
MODULES  := frontend/node_modules/.package-lock.json
SCHEMA   := frontend/src/api/schema.d.ts
LINTER   := build/tools/golangci-lint-v2.15.0
LIVEKIT  := build/tools/livekit-server-v1.13.5
NPM      := npm --prefix frontend --silent
# Property tests start from this seed, so a failure repeats. 0 draws a new one.
SEED     ?= 1
FOR      ?= 2m
PREFIX   ?= /usr/local

CONSOLE_SOURCES := $(shell find frontend/src frontend/public) frontend/index.html frontend/vite.config.ts

.PHONY: run build desktop desktop-windows install release bench fuzz test test-go test-console test-browsers test-needs lint format generate clean

run: build
	$(BINARY) serve $(ARGS)

build: $(CONSOLE)
	CGO_ENABLED=0 go build -trimpath -o $(BINARY) .

desktop: $(CONSOLE)
	@build/scripts/needs desktop
	go build -trimpath -tags $(TAGS) -o $(DESKTOP) .

desktop-windows: $(CONSOLE)
	CGO_ENABLED=0 GOOS=windows go build -trimpath -tags $(TAGS) -ldflags '-H windowsgui' -o $(DESKTOP).exe .

install: build
	mkdir -p "$(DESTDIR)$(PREFIX)/bin"
	install -m 755 $(BINARY) "$(DESTDIR)$(PREFIX)/bin/meetclub"

# A commit with no tag gets a snapshot's version.
release: $(CONSOLE)
	@build/scripts/needs release
	goreleaser release --clean --skip=publish,announce $$(git describe --exact-match --tags >/dev/null 2>&1 || echo --snapshot)

test: test-go test-console test-browsers

test-needs: $(LIVEKIT)
	@build/scripts/needs test

test-go: test-needs
	RAPID_SEED=$(SEED) go test -race ./...

test-console: $(MODULES)
	$(NPM) test

test-browsers: test-needs build $(if $(filter Linux,$(shell uname)),desktop)
	$(NPM) run e2e

bench: test-needs build
	go run ./build/bench $(ONLY)

fuzz:
	build/scripts/fuzz $(FOR)

lint: $(LINTER) $(MODULES)
	go mod tidy -diff
	@build/scripts/needs desktop
	$(LINTER) run --build-tags $(TAGS)
	go vet .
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

write_schema = mkdir -p build/bin && CGO_ENABLED=0 go run -trimpath . openapi > build/bin/openapi.json && \
	frontend/node_modules/.bin/openapi-typescript build/bin/openapi.json --default-non-nullable=false > $(1)

$(MODULES): frontend/package-lock.json
	npm --prefix frontend ci

$(CONSOLE): $(MODULES) $(CONSOLE_SOURCES)
	$(NPM) run build

$(LINTER):
	GOBIN=$(CURDIR)/build/tools go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@$(lastword $(subst -, ,$@))
	mv build/tools/golangci-lint $@

$(LIVEKIT):
	GOBIN=$(CURDIR)/build/tools go install github.com/livekit/livekit-server/cmd/server@$(lastword $(subst -, ,$@))
	mv build/tools/server $@
