# yaml-language-server: $schema=../../schemas/scenario.json
# It needs a python3 that has Textual.
version: 2
name: todo
isolate: true
launch: {command: "python3 ${{ dir }}/todo.py", dimensions: 50x14, clock: auto, timeout: 30}
setup:
  - write_files: {todo.txt: "Water the plants\nFeed the cat\n"}
  - launch_tui
  - assert_contains: {text: Feed the cat}
tests:
  - name: adds an item
    matrix: {item: [Buy milk, "[b]as typed[/b]"]}
    steps:
      - send_keys: {keys: "${{ matrix.item }}", press: [enter]}
      - assert_file: {path: todo.txt, equals: "Water the plants\nFeed the cat\n${{ matrix.item }}\n"}
      - assert_snapshot: {path: snapshots/added.snap, area: {panel: Items}}
  - name: praises for a minute
    tags: [timers]
    steps:
      - send_mouse: {text: Water the plants}
      - assert_contains: {text: Well done}
      - assert_file: {path: todo.txt, equals: "Feed the cat\n"}
      - advance_clock: {seconds: 60}
      - assert_contains: {text: Well done, absent: true}
  - name: clears the list
    steps:
      - send_mouse: {text: Clear all}
      - assert_contains: {text: Feed the cat, absent: true}
      - assert_file: {path: todo.txt, equals: ""}
teardown:
  - send_keys: {press: [ctrl+q]}
  - wait_for: {exit: true}
