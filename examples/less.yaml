# yaml-language-server: $schema=../schemas/scenario.json
version: 2
name: less
isolate: true
# Keep the settings of whoever runs this out of it.
env: {LESS: null, LESSOPEN: null}
setup:
  - run: awk 'BEGIN { for (i = 1; i <= 200; i++) print "line " i }' > lines.txt
  - launch_tui: {command: less lines.txt, dimensions: 40x10}
  - assert_contains: {text: line 9}
tests:
  - name: pages
    matrix: {key: [space, f, pgdown]}
    steps:
      - send_keys: {press: ["${{ matrix.key }}"]}
      - assert_at_position: {text: line 10, row: 0, col: 0}
  - name: searches
    steps:
      - send_keys: {keys: /line 150, press: [enter]}
      - find_text: {pattern: line 150}
        want:
          matches: [{row: 0, col: 0, width: 8}]
  - name: fills a larger window
    steps:
      - resize: {width: 40, height: 20}
      - assert_contains: {text: line 19}
teardown:
  - send_keys: {keys: q}
  - wait_for: {exit: true}
