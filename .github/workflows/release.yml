# Builds every package. A tag such as v1.2.3 also drafts a release that holds them.
name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  build:
    strategy:
      matrix:
        include:
          # A Linux package needs a C library as new as the one it was built with, so it is built on an old one.
          - { name: amd64, runner: ubuntu-24.04, container: "buildpack-deps:bookworm", parts: linux windows console }
          - { name: arm64, runner: ubuntu-24.04-arm, container: "buildpack-deps:bookworm", parts: linux }
          - { name: macos, runner: macos-latest, container: "", parts: macos }
    runs-on: ${{ matrix.runner }}
    container: ${{ matrix.container }}
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - name: Check that the tag is the app's version
        if: github.ref_type == 'tag'
        run: |
          source packaging/app.sh
          if [[ $GITHUB_REF_NAME != "v$APP_VERSION" ]]; then
            echo "The tag is $GITHUB_REF_NAME, and FyneApp.toml says $APP_VERSION. Make them agree." >&2
            exit 1
          fi
      - uses: actions/setup-go@v6
        with:
          go-version: "1.26"
          check-latest: true
          cache: false
      # In a container the checkout belongs to another user, and git will not describe it.
      - run: make dist PARTS="$PARTS" DIST_GOFLAGS="-trimpath -buildvcs=false"
        env:
          PARTS: ${{ matrix.parts }}
      - uses: actions/upload-artifact@v5
        with:
          name: ${{ matrix.name }}
          path: |
            dist/deskhand-*
            dist/deskhand_*
          if-no-files-found: error

  release:
    if: github.ref_type == 'tag'
    needs: build
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v6
        with:
          merge-multiple: true
      - run: |
          sha256sum deskhand* >SHA256SUMS
          gh release create "$GITHUB_REF_NAME" --draft --verify-tag --title "$GITHUB_REF_NAME" --notes "CHANGELOG.md tells what is new." deskhand* SHA256SUMS
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
