# Each target installs the system packages that it needs, and says so first: see scripts/need.

EXE := $(shell go env GOEXE)
TRAY_LDFLAGS := $(if $(EXE),-H=windowsgui)
# A Mac or a Windows computer always has a display.
DESKTOP := $(DISPLAY)$(WAYLAND_DISPLAY)$(filter-out linux,$(shell go env GOOS))
TOOLS := $(CURDIR)/.tools
LINTER := $(TOOLS)/golangci-lint-v2.15.0/golangci-lint
ACTIONLINT := $(TOOLS)/actionlint-v1.7.12/actionlint
# The tests build the programs, which Go's test cache cannot see, so it is off.
TESTFLAGS ?= -race
GOTEST := go test -count=1 -timeout 45m $(TESTFLAGS)
# Fyne and systray need Apple's SDK, so what imports them compiles for macOS only on a Mac.
PORTABLE = $$(GOOS=darwin go list -e ./... | grep -Ev '^deskhand/(gui|cmd/tray)')

.PHONY: help run build console tray test test-wide lint vet bench fuzz screenshots docs

help: ## List these targets
	@awk -F ':.*## ' '/^[a-z-]+:.*## / { printf "  make %-12s %s\n", $$1, $$2 }' $(MAKEFILE_LIST)

run: console $(if $(DESKTOP),tray) ## Run the tray app, or `deskhand serve` if there is no display
	$(if $(DESKTOP),bin/deskhand-tray,bin/deskhand serve) $(ARGS)

build: console tray ## Build both programs in bin/

console:
	CGO_ENABLED=0 go build -o bin/deskhand$(EXE) ./cmd/deskhand

tray:
	@scripts/need build
	CGO_ENABLED=1 go build -ldflags '$(TRAY_LDFLAGS)' -o bin/deskhand-tray$(EXE) ./cmd/tray

test: ## Run the unit and X11 tests
	@scripts/need build programs shells x11 window
	$(GOTEST) ./...

# One desktop at a time, since the focus under Wine is at the mercy of a busy machine.
test-wide: ## Run the Wine, Wayland and npm-client tests
	@scripts/need build programs x11 wine wayland npm
	$(GOTEST) -p 1 -tags wide -run '^TestWide' $$(grep -rl --include '*_test.go' --exclude-dir node_modules '^func TestWide' . | xargs dirname | sort -u)

lint: $(LINTER) $(ACTIONLINT) ## Lint the Go code, the scripts and the workflows
	@scripts/need build lint
	$(LINTER) run
	shellcheck -x $$(git grep -lE '^#!/(usr/)?bin/(env )?(ba)?sh' -- ':!*.go' ':!*.txtar')
	$(ACTIONLINT)

$(LINTER):
	GOBIN=$(@D) go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@$(subst golangci-lint-,,$(notdir $(@D)))

$(ACTIONLINT):
	GOBIN=$(@D) go install github.com/rhysd/actionlint/cmd/actionlint@$(subst actionlint-,,$(notdir $(@D)))

vet: ## Run go vet for Linux, Windows and macOS
	@scripts/need build dist
	go vet -tags wide,screenshots ./...
	GOOS=windows CGO_ENABLED=1 CC=x86_64-w64-mingw32-gcc go vet ./...
	GOOS=darwin GOARCH=arm64 go vet $(PORTABLE)

bench: ## Run the benchmarks, or those that match BENCH; see docs/performance.md
	@scripts/need build programs x11 wine wayland npm
	scripts/bench $(BENCH)

FUZZTIME ?= 30s
fuzz: ## Run every fuzz target for FUZZTIME
	@scripts/need build
	scripts/fuzz $(FUZZTIME)

screenshots: ## Take the pictures in docs/images from the real app
	@scripts/need build programs x11 window
	go test -count=1 -tags screenshots ./test/screenshots

docs: ## Write docs/actions.md from the registry
	go test -count=1 ./test/manual -run TestTheActionsPageIsCurrent -update

include mk/dist.mk
