# Every later release must read and pass this file as it is.
version: 1
name: all of version 1
sizes: [40x6, 30x5]
steps:
  - launch_tui: &reader
      command: stty size; while read -r line; do printf '<%s>\n' "${line}"; done; exit 3
      cwd: ${{ scratch }}
      env: {UNUSED: 1.10}
      timeout: 30
  - expect_text: {pattern: '^${{ height }} ${{ width }}$'}
  - send_keys: {keys: 123, press: enter, expect: <123>}
  - send_keys: {keys: no, press: [space, 1, ., 1, 0, enter], expect: <no 1.10>}
  - assert_contains: {text: 1.10}
  - assert_contains: {text: '<1.1>', absent: yes}
  - assert_contains: {text: missing}
    want: {passed: false, found: null}
  - expect_text: {pattern: missing, timeout: 0}
    want: {error_code: timeout}
  - send_keys: {keys: "$${{ text }}\n", expect: <.+text}
  - find_text: {pattern: '<\$\{\{ text'}
    want:
      matches: [{col: 0, style: {bold: false}}]
  - get_status:
    want: {width: "${{ width }}", exit_code: [null, 0]}
  - send_ctrl: {key: d}
  - wait_for: {exit: true}
    want: {exit_code: 3}
  - close_session
  - launch_tui:
      <<: *reader
      session_id: second
      command: ls ${{ dir }}/version1.yaml > /dev/null && echo "${{ env.SAMPLE }} ${{ secret.SAMPLE }}"
  - expect_text: {session_id: second, pattern: '^a\+b ${{ env.SAMPLE }}$'}
