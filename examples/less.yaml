# yaml-language-server: $schema=../schemas/scenario.json
version: 1
name: less pages and searches
steps:
  - launch_tui:
      command: awk 'BEGIN { for (i = 1; i <= 200; i++) print "line " i }' > lines.txt && exec less lines.txt
      cwd: ${{ scratch }}
      dimensions: 40x10
      # Keep the settings and history of whoever runs this out of it.
      env: {HOME: "${{ scratch }}", LESS: "", LESSOPEN: "", LESSHISTFILE: "-"}
  - get_line: {row: 0}
    want: {text: line 1}
  - send_keys: {press: [space]}
  - get_line: {row: 0}
    want: {text: line 10}
  - send_keys: {keys: "/line 150\n"}
  - find_text: {pattern: line 150}
    want:
      matches: [{row: 0, col: 0, width: 8}]
  - resize: {width: 40, height: 20}
  - assert_contains: {text: line 168}
  - send_keys: {keys: G, expect: line 200}
  - send_keys: {keys: q}
  - wait_for: {exit: true}
    want: {exit_code: 0}
