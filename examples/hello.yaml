# yaml-language-server: $schema=../schemas/scenario.json
# Run it with: mcp-tui-test test examples/hello.yaml
version: 2
name: greets
steps:
  - launch_tui:
      command: sh -c 'printf "Name? "; read name; echo "hello $name"; read done'
  - send_keys: {keys: Ada, press: [enter]}
  - assert_at_position: {text: hello Ada, row: 1, col: 0}
  - send_keys: {press: [enter]}
  - wait_for: {exit: true}
