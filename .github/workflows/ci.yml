name: CI

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:

permissions:
  contents: read

jobs:
  check:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-go@v5
        with:
          go-version: "1.26.x"
          check-latest: true
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      # The conformance suite runs in a network namespace, which Ubuntu denies to ordinary users by default.
      - run: sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0
      - run: .ci/run

  arm64:
    runs-on: ubuntu-24.04-arm
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-go@v5
        with:
          go-version: "1.26.x"
          check-latest: true
      - run: go run ./cmd/mcp-tui-test doctor
      # With CI set, a test would fail for lack of a program that only the first job installs.
      - run: env -u CI go test ./pty/... ./tests/core ./tests/cli ./tuitest

  macos:
    runs-on: macos-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-go@v5
        with:
          go-version: "1.26.x"
          check-latest: true
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      - run: go run ./cmd/mcp-tui-test doctor
      - run: python3 -m venv .tools/python && .tools/python/bin/pip install -q pytest pytest-xdist
      - run: scripts/release darwin/arm64 && scripts/check-install
      # The tests' scripts need a newer bash than the system's.
      - run: brew install bash
      # With CI set, a test would fail for lack of a program that only the Linux job installs.
      - run: env -u CI go test ./...
        if: ${{ !cancelled() }}

  release:
    if: startsWith(github.ref, 'refs/tags/')
    needs: check
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-go@v5
        with:
          go-version: "1.26.x"
          check-latest: true
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      - run: scripts/release
      - name: Check that the tag names this version
        run: test -f "dist/mcp-tui-test-${GITHUB_REF_NAME#v}.tgz"
      - name: Attach the packages to the release
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          gh release view "$GITHUB_REF_NAME" >/dev/null 2>&1 || gh release create "$GITHUB_REF_NAME" --verify-tag --generate-notes
          gh release upload "$GITHUB_REF_NAME" dist/* --clobber
