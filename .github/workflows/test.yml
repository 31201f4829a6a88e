name: Test

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

defaults:
  run:
    shell: bash

jobs:
  linux:
    runs-on: ubuntu-24.04
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-go@v6
        with:
          go-version-file: go.mod
      - name: Let the full-disk test mount a small disk in a namespace of its own
        run: sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0
      - run: bash .ci/run

  native:
    strategy:
      fail-fast: false
      matrix:
        os: [macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    steps:
      - name: Keep line ends as they are committed
        run: git config --global core.autocrlf false
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-go@v6
        with:
          go-version-file: go.mod
      - name: Build the console program
        run: go build -o "bin/deskhand$(go env GOEXE)" ./cmd/deskhand
        env:
          CGO_ENABLED: "0"
      - name: Build the tray app
        run: go build -ldflags="$LINK" -o "bin/deskhand-tray$(go env GOEXE)" ./cmd/tray
        env:
          CGO_ENABLED: "1"
          LINK: ${{ runner.os == 'Windows' && '-H=windowsgui' || '' }}
      - name: Start both programs
        run: |
          bin/deskhand --help
          bin/deskhand-tray --version
      # One package at a time, since they share the desktop and its focus.
      - name: Run the platform tests and the adapter's contract suite
        run: go test -p 1 -count 1 ./platform/...
        env:
          CGO_ENABLED: "0"
