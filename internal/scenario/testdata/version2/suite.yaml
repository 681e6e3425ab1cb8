# Every later release must read and pass this file as it is.
version: 2
name: all of version 2
tags: [sample]
isolate: true
matrix: {word: [one, two words]}
sizes: [40x6]
x-saved: &saved {text: saved}
env: {WORD: "${{ matrix.word }}", SAMPLE: null}
launch:
  command: ./bin/append
  env: {FILE: notes/a.txt}
  timeout: 30
setup:
  - write_files:
      notes/a.txt: "seed\n"
      empty/: ""
      "~/${{ matrix.word }}": at home
      bin/append: |
        #!/bin/sh
        echo "ready ${SAMPLE-unset} $TZ"
        read -r line
        echo "$WORD $line" >> "$FILE"
        echo saved
        read -r status
        exit "$status"
  - include: steps/open.yaml
tests:
  - name: appends
    tags: slow
    matrix: {key: [enter, ctrl+j]}
    steps:
      - name: type a line
        send_keys: {keys: more, press: ["${{ matrix.key }}"]}
        x-note: anything
      - assert_contains: *saved
      - assert_file: {path: notes/a.txt, equals: "seed\n${{ matrix.word }} more\n"}
      - assert_file: {path: notes/b.txt, absent: true}
      - send_keys: {keys: "3\n"}
      - wait_for: {exit: true}
        want: {exit_code: 3}
  - name: starts clean
    steps:
      - run: cat notes/a.txt && test -d empty
        want:
          stdout: |
            seed
      - run: {command: 'echo "$WORD$END" >&2; exit 4', env: {END: "!"}, cwd: notes, timeout: 30}
        want: {exit_code: 4, stderr: "${{ matrix.word }}!\n"}
      - assert_file: {path: "~/${{ matrix.word }}", contains: home}
      - find_text: {pattern: missing}
        want: {matches: []}
      - launch_tui: {command: echo second; read line}
      - assert_contains: {text: second}
      - close_session
      - assert_contains: {text: ready}
teardown:
  - run: {command: test -f notes/a.txt, retry: true}
