# Copy this to .github/workflows/ in a project whose scenarios are in tests/tui/. It builds mcp-tui-test from a clone:
# set the repository variable MCP_TUI_TEST_REPOSITORY to the OWNER/NAME that holds its source.
name: Terminal tests
on: [push, pull_request]
permissions:
  contents: read
jobs:
  scenarios:
    runs-on: ubuntu-latest
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2]
    env:
      SHARD: ${{ matrix.shard }}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/checkout@v4
        with:
          repository: ${{ vars.MCP_TUI_TEST_REPOSITORY }}
          path: .mcp-tui-test
      - uses: actions/setup-go@v5
        with:
          go-version: stable
          cache-dependency-path: .mcp-tui-test/go.sum
      - name: Build mcp-tui-test
        run: go build -C .mcp-tui-test -o "$RUNNER_TEMP/mcp-tui-test" ./cmd/mcp-tui-test
      # Build the program under test here.
      - name: Run the scenarios
        run: '"$RUNNER_TEMP/mcp-tui-test" test tests/tui --shard "$SHARD/2" --html tui-report.html --junit tui-report.xml'
      - uses: actions/upload-artifact@v4
        if: failure()
        with:
          name: tui-report-${{ matrix.shard }}
          path: |
            tui-report.html
            tui-report.xml
