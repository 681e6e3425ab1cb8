# yaml-language-server: $schema=../../../schemas/scenario.json
# A repository with one commit, a changed file and a new one, and lazygit open on it.
- write_files:
    ~/.gitconfig: |
      [user]
      name = Tester
      email = tester@example.com
      [init]
      defaultBranch = main
    ~/lazygit.yml: |
      disableStartupPopups: true
      update: {method: never}
      git: {autoFetch: false}
      gui: {showRandomTip: false, showCommandLog: false}
    fruit.txt: "apples\n"
- run: git init -q && git add . && git commit -q -m 'Start the list' && git branch topic
- write_files: {fruit.txt: "apples\npears\n", notes.txt: "buy more\n"}
- launch_tui: {command: exec lazygit --use-config-file ~/lazygit.yml}
- wait_for: {find: {pattern: notes.txt, area: {panel: Files}}}
