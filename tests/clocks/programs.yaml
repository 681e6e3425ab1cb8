# yaml-language-server: $schema=../../schemas/scenario.json
# Real programs, each with a short task, on both clocks. scripts/test-programs installs and runs them.
version: 2
isolate: true
matrix: {clock: [real, auto]}
launch: {clock: '${{ matrix.clock }}', timeout: 20}
env: {LANG: C.UTF-8, SHELL: /bin/sh, PS1: 'sh> '}
setup:
  - write_files: {notes.txt: "alpha\nbeta\ngamma\n", folder/inner.txt: "inside\n"}

x-steps:
  # The clock is the one that was asked for, and a virtual one skips.
  - &skips {get_status: {}, want: {clock_reason: null}}
  - &repository
    run: |
      git init -q -b main . && git config user.name Tester && git config user.email tester@example.com
      git add notes.txt && git commit -qm 'First notes'

tests:
  - name: bash sleeps and times out a read
    tags: [c]
    steps:
      - launch_tui: {command: bash --norc}
      - send_keys: {keys: "SECONDS=0; sleep 1; read -t 1; echo status $? after $((SECONDS >= 2))\n", expect: status 142 after 1}
      - *skips
  - name: zsh completes a name
    tags: [c]
    steps:
      - launch_tui: {command: zsh -f}
      - send_keys: {keys: "cat not\t\n", expect: gamma}
      - *skips
  - name: fish runs a loop
    tags: [c]
    steps:
      - launch_tui: {command: fish --no-config}
      - send_keys: {keys: "for i in 1 2; sleep 0.2; echo n(math $i x 21); end\n", expect: n42}
      - *skips
  - name: vim fires a timer, and saves twice without a warning
    tags: [c]
    steps:
      - launch_tui: {command: vim -u NONE -N -i NONE notes.txt}
      - send_keys: {keys: ":w | call timer_start(1000, {-> setline(1, 6 * 7)})\n"}
      - assert_at_position: {text: '42', row: 0, col: 0}
      - *skips
      - send_keys: {keys: ":wq\n"}
      - assert_file: {path: notes.txt, equals: "42\nbeta\ngamma\n"}
  - name: Neovim runs a job
    tags: [c]
    steps:
      - launch_tui: {command: nvim --clean notes.txt}
      - send_keys: {keys: ":%!sleep 1; tr a-z A-Z\n", expect: GAMMA}
      - *skips
  - name: nano saves
    tags: [c]
    steps:
      - launch_tui: {command: nano -I notes.txt}
      - send_keys: {keys: 'first ', press: [ctrl+o, enter]}
      - assert_file: {path: notes.txt, contains: first alpha}
      - *skips
  - name: less searches
    tags: [c]
    steps:
      - run: seq 500 >numbers
      - launch_tui: {command: less numbers}
      - send_keys: {keys: "/^300\n", expect: '310'}
      - *skips
  - name: htop opens its help
    tags: [c]
    steps:
      - launch_tui: {command: htop}
      - assert_contains: {text: Load average}
      - send_keys: {keys: h, expect: CPU usage bar}
      - *skips
  - name: watch repeats a command
    tags: [c]
    steps:
      - launch_tui: {command: "watch -t -n 0.5 'echo >>count; echo run $(wc -l <count).'"}
      - expect_text: {pattern: 'run [4-9]\.'}
      - *skips
  - name: tmux splits its window
    tags: [c]
    steps:
      - launch_tui: {command: tmux -S socket -f /dev/null}
      - assert_contains: {text: '0:sh'}
      - send_keys: {press: [ctrl+b, '%']}
      - send_keys: {keys: "sleep 1; echo pane $((6 * 7))\n", expect: pane 42}
      - *skips
  - name: Midnight Commander enters a folder
    tags: [c]
    steps:
      - launch_tui: {command: mc -u}
      - assert_contains: {text: notes.txt}
      - send_keys: {keys: "cd folder\n", expect: inner.txt}
      - *skips
  - name: ncdu scans
    tags: [c]
    steps:
      - launch_tui: {command: ncdu .}
      - assert_contains: {text: /folder}
      - send_keys: {press: [enter], expect: inner.txt}
      - *skips
  - name: tig shows a commit
    tags: [c]
    steps:
      - *repository
      - run: rm -r folder
      - launch_tui: {command: tig}
      - assert_contains: {text: First notes}
      - send_keys: {press: [d], expect: '\+gamma'}
      - *skips
  - name: dialog counts down
    tags: [c]
    steps:
      - launch_tui: {command: 'dialog --pause Wait 10 30 2; echo status $?; read x'}
      - expect_text: {pattern: status 0}
      - *skips
  - name: whiptail takes an answer
    tags: [c]
    steps:
      - launch_tui: {command: 'whiptail --inputbox Name 8 30 2>answer; read x'}
      - assert_contains: {text: Name}
      - send_keys: {keys: "Ada\n"}
      - assert_file: {path: answer, equals: Ada}
      - *skips
  - name: make rebuilds only what has changed
    tags: [c]
    steps:
      - write_files: {Makefile: "copy: notes.txt\n\t@cp notes.txt copy; echo built >>log\n"}
      - launch_tui: {command: 'make; sleep 1; make; read x; touch notes.txt; make; echo builds $(wc -l <log); read x'}
      - expect_text: {pattern: up to date}
      - run: sleep 1
      - send_keys: {press: [enter], expect: builds 2}
      - assert_contains: {text: skew, absent: true}
      - *skips
  - name: SQLite reads the date
    tags: [c]
    steps:
      - launch_tui: {command: sqlite3}
      - send_keys: {keys: "select 'year ' || (date('now') > '2020');\n", expect: year 1}
      - *skips

  - name: fzf keeps its selections in order
    tags: [go]
    steps:
      - launch_tui: {command: 'seq 12 | fzf -m --bind a:select-all | paste -sd,; read x'}
      - assert_contains: {text: 12/12}
      - send_keys: {press: [a, enter], expect: '1,2,3,4,5,6,7,8,9,10,11,12'}
      - *skips
  - name: gum spins and then offers a choice
    tags: [go]
    steps:
      - launch_tui: {command: 'gum spin -- sleep 1; echo chose $(gum choose red green blue); read x'}
      - assert_contains: {text: blue}
      - send_keys: {press: [down, enter], expect: chose green}
      - *skips
  - name: lazygit stages a file
    tags: [go]
    steps:
      - *repository
      - write_files: {~/.config/lazygit/config.yml: "disableStartupPopups: true\nupdate: {method: never}\n"}
      - launch_tui: {command: lazygit, dimensions: 120x40}
      - assert_contains: {text: '?? inner.txt'}
      - send_keys: {press: [a], expect: 'A  inner.txt'}
      - *skips

  - name: zellij runs its first command
    tags: [rust]
    steps:
      - write_files: {config.kdl: "show_startup_tips false\nshow_release_notes false\n"}
      - launch_tui: {command: ZELLIJ_SOCKET_DIR=$PWD/sockets exec zellij -c config.kdl}
      - assert_contains: {text: 'Ctrl +'}
      - assert_contains: {text: sh>}
      - send_keys: {keys: "echo pane $((6 * 7))\n", expect: pane 42}
      - *skips
  - name: Helix saves twice without a warning
    tags: [rust]
    steps:
      - launch_tui: {command: hx notes.txt}
      - assert_contains: {text: gamma}
      - send_keys: {keys: "xd:w\n"}
      - assert_file: {path: notes.txt, equals: "beta\ngamma\n"}
      - advance_clock: {seconds: 1}
      - send_keys: {keys: "xd:w\n"}
      - assert_file: {path: notes.txt, equals: "gamma\n"}
      - *skips
  - name: bottom lists itself
    tags: [rust]
    steps:
      - launch_tui: {command: btm --basic, dimensions: 120x40}
      - assert_contains: {text: PID}
      - send_keys: {keys: /btm}
      - wait_for: {text: '\d+ +btm'}
      - *skips
  - name: Nushell times a sleep
    tags: [rust]
    steps:
      - launch_tui: {command: nu --no-config-file}
      - assert_contains: {text: Startup Time}
      - send_keys: {keys: "$'slept ((timeit { sleep 1sec }) >= 1sec)'\n", expect: slept true}
      - *skips

  - name: Python gives a rate
    tags: [python]
    steps:
      - launch_tui: {command: python3 -q}
      - assert_contains: {text: '>>>'}
      - send_keys: {keys: "from time import time; t = time(); print('rate', sum(range(9999)) / (time() - t) > 0)\n", expect: rate True}
      - *skips
  - name: IPython times a statement
    tags: [python]
    steps:
      - launch_tui: {command: ipython --no-banner}
      - assert_contains: {text: 'In [1]'}
      - send_keys: {keys: "%timeit -r 2 sum(range(100))\n", expect: per loop, timeout: 90}
      - assert_contains: {text: 'In [2]'}
  - name: ranger enters a folder
    tags: [python]
    steps:
      - launch_tui: {command: ranger --clean}
      - assert_contains: {text: notes.txt}
      - send_keys: {press: [l], expect: folder/inner.txt}
      - *skips
  - name: Textual counts clicks
    tags: [python]
    steps:
      - launch_tui: {command: 'python3 ${{ dir }}/../core/testdata/button.py'}
      - assert_contains: {text: n=0.}
      - send_keys: {press: [enter], expect: 'n=1\.'}
      - *skips

  - name: Node awaits a timer
    tags: [node]
    steps:
      - launch_tui: {command: node}
      - assert_contains: {text: '.help'}
      - send_keys: {keys: "void setTimeout(() => console.log('n=' + 6 * 7), 1000)\n", expect: n=42}
      - *skips
  - name: Ink animates
    tags: [node]
    steps:
      - launch_tui: {command: 'node ${{ dir }}/../node/ink-clock.mjs'}
      - assert_contains: {text: n=0.}
      - send_keys: {press: [a], expect: 'n=1\. frame \d\d'}
      - *skips
  - name: Bun asks and then waits
    tags: [bun]
    steps:
      - write_files: {ask.js: "const name = prompt('Name?'); await Bun.sleep(1000); console.log('hello', name); prompt('');"}
      - launch_tui: {command: bun ask.js}
      - assert_contains: {text: 'Name?'}
      - send_keys: {keys: "Ada\n", expect: hello Ada}
      - *skips
  - name: Deno awaits a timer
    tags: [deno]
    steps:
      - launch_tui: {command: deno repl, env: {DENO_NO_UPDATE_CHECK: 1}}
      - wait_for: {text: '(?m)^>'}
      - send_keys: {keys: "await new Promise(done => setTimeout(done, 1000)); 'n=' + 6 * 7\n", expect: n=42}
      - *skips

  - name: irb sleeps
    tags: [ruby]
    steps:
      - launch_tui: {command: irb --noautocomplete}
      - assert_contains: {text: irb(main)}
      - send_keys: {keys: "10.times { sleep 0.1 }; \"n=#{6 * 7}\"\n", expect: n=42}
      - *skips
  - name: JShell sleeps
    tags: [jvm]
    steps:
      - launch_tui: {command: jshell}
      - assert_contains: {text: jshell>}
      - send_keys: {keys: "Thread.sleep(1000); System.out.println(\"n=\" + 6 * 7);\n", expect: n=42}
  - name: PowerShell sleeps
    tags: [dotnet]
    steps:
      - launch_tui: {command: pwsh -NoLogo, env: {POWERSHELL_TELEMETRY_OPTOUT: 1, POWERSHELL_UPDATECHECK: 'Off'}}
      - assert_contains: {text: 'PS /'}
      - send_keys: {keys: "Start-Sleep 1; \"n=$(6 * 7)\"\n", expect: n=42}
      - *skips
  - name: Erlang sleeps
    tags: [erlang]
    steps:
      - launch_tui: {command: erl}
      - assert_contains: {text: 1>}
      - send_keys: {keys: "timer:sleep(1000), {n, 6 * 7}.\n", expect: 'n,42'}
      - *skips
