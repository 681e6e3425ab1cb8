# yaml-language-server: $schema=../../schemas/scenario.json
version: 2
name: lazygit
tags: [git]
isolate: true
sizes: [120x30, 90x24]
launch: {clock: auto}
setup:
  - include: steps/open.yaml
  - send_keys: {keys: "3"}
tests:
  - name: checks out a branch
    steps:
      - send_mouse: {find: {pattern: topic, area: {panel: Local branches}}}
      - send_keys: {press: [space]}
      - assert_contains: {text: "* topic"}
      - assert_file: {path: .git/HEAD, contains: refs/heads/topic}
  - name: makes a branch
    steps:
      - send_keys: {keys: n, expect: New branch name}
      - send_keys: {keys: harvest, press: [enter]}
      - assert_contains: {text: "* harvest"}
teardown:
  - send_keys: {keys: q}
  - wait_for: {exit: true}
