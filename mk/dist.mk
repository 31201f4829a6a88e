# Installing and packaging. The work is in packaging/.

PREFIX ?= $(HOME)/.local
# Set it to sudo for a PREFIX that is not yours, so that only the copying runs as root.
SUDO ?=
# Some of: linux windows macos console. By default, all that this system can build.
PARTS ?=
DIST_GOFLAGS ?= -trimpath

.PHONY: dist install uninstall

dist: ## Build the packages and their checksums in dist/
	DIST_GOFLAGS='$(DIST_GOFLAGS)' packaging/dist $(PARTS)

install: build ## Install for this user alone, or under PREFIX
	packaging/stage bin .tools/stage
	$(SUDO) .tools/stage/install --destdir "$(DESTDIR)" "$(PREFIX)"

uninstall: ## Remove what install put there, and keep settings and history
	$(SUDO) packaging/install --uninstall --destdir "$(DESTDIR)" "$(PREFIX)"
