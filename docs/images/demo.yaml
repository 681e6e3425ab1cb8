# Makes the README's animation: mcp-tui-test test docs/images/demo.yaml
version: 2
isolate: true
launch: {dimensions: 96x22, clock: auto, theme: dark}
steps:
  - include: ../../examples/lazygit/steps/open.yaml
  - send_keys: {keys: a}
  - assert_contains: {text: Staged changes}
  - send_keys: {keys: c, expect: Commit summary}
  - send_keys: {keys: Add pears to the list, press: [enter]}
  - assert_contains: {text: No changed files}
  - send_keys: {keys: "4", expect: Author}
  - export_session: {path: "${{ dir }}/demo.gif", paced: true, overwrite: true}
