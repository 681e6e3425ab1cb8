# yaml-language-server: $schema=../schemas/scenario.json
# Run it with: mcp-tui-test test examples/hello.yaml
version: 1
name: greets
steps:
  - launch_tui:
      command: sh -c 'printf "Name? "; read name; echo "hello $name"; read done'
  - send_keys: {keys: "Ada\n", expect: hello Ada}
  - assert_at_position: {text: hello Ada, row: 1, col: 0}
  - send_keys: {press: [enter]}
  - wait_for: {exit: true}
    want: {exit_code: 0}
