# yaml-language-server: $schema=../schemas/scenario.json
version: 2
name: vim edits and saves a file
isolate: true
sizes: [80x24, 40x10]
steps:
  - launch_tui: {command: vim -u NONE -i NONE -N -n list.txt}
  - send_keys: {keys: "ipears\napples\nplums", press: [esc]}
  - send_keys: {keys: ":sort\n"}
  - assert_at_position: {text: apples, row: 0, col: 0}
  # The snapshots hold no message of Vim's, since those change between its versions.
  - send_keys: {keys: ":set number | echo 'sorted'\n"}
  - assert_snapshot: {path: snapshots/vim.snap}
  - send_keys: {keys: ":wq\n"}
  - wait_for: {exit: true}
  - assert_file: {path: list.txt, equals: "apples\npears\nplums\n"}
  - name: leaves the terminal as it found it
    get_status:
    want: {alt_screen: false, canonical: true, echo: true}
