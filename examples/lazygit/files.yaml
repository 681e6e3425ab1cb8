# yaml-language-server: $schema=../../schemas/scenario.json
version: 2
name: lazygit
tags: [git]
isolate: true
launch: {dimensions: 120x30, clock: auto}
setup:
  - include: steps/open.yaml
  - send_mouse: {find: {pattern: fruit.txt, area: {panel: Files}}}
  - assert_contains: {text: +pears}
tests:
  - name: stages a file
    steps:
      - send_keys: {press: [space]}
      - assert_contains: {text: Staged changes}
      - run: git diff --cached --name-only
        want: {stdout: "fruit.txt\n"}
  - name: commits
    matrix: {summary: [Add pears, "Don't run $(this)"]}
    steps:
      - send_keys: {press: [space]}
      - assert_contains: {text: Staged changes}
      - send_keys: {keys: c, expect: Commit summary}
      - send_keys: {keys: "${{ matrix.summary }}", press: [enter]}
      - run: {command: git log -1 --format=%s, retry: true}
        want: {stdout: "${{ matrix.summary }}\n"}
  - name: discards a change
    steps:
      - send_keys: {keys: d, expect: Discard all changes}
      - send_keys: {press: [enter]}
      - assert_file: {path: fruit.txt, equals: "apples\n"}
      - assert_file: {path: notes.txt}
