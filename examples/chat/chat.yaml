# yaml-language-server: $schema=../../schemas/scenario.json
# It needs Node 18 or later. Without a virtual clock the tests take as long as the program waits.
version: 2
name: chat
launch:
  command: node chat.mjs
  clock: auto
  timeout: 90
  env: {API: $MOCK_URL/v1, API_KEY: not-a-real-key}
tests:
  - name: streams an answer
    steps:
      - launch_tui:
          mock:
            routes:
              - {method: POST, path: /v1/chat, delay: 3, events: ["Hello, ", "Ada. ", "Nice day!"], interval: 5}
      - send_keys: {keys: I am Ada, press: [enter]}
      - expect_text: {pattern: 'Hello, Ada\.'}
      - assert_contains: {text: Nice day, absent: true, timeout: 0}
      - expect_text: {pattern: Nice day}
      - mock_http:
        want: {requests: [{method: POST, path: /v1/chat, body: '{"message":"I am Ada"}'}]}
  - name: stops at Escape
    steps:
      - launch_tui:
          mock: {routes: [{events: [Once, " upon", " a time"], interval: 20}]}
      - send_keys: {keys: A story, press: [enter], expect: Once}
      - send_keys: {press: [esc], expect: stopped}
      - mock_http:
        want: {requests: [{state: cancelled}]}
  - name: tries again when the server is busy
    steps:
      - launch_tui:
          mock:
            routes:
              - {status: 429, headers: {Retry-After: 30}, times: 1}
              - {events: [Here I am.]}
      - send_keys: {keys: "Hello?", press: [enter], expect: Trying again in 30 s}
      - advance_clock: {seconds: 25}
      - mock_http:
        want: {requests: [{status: 429}]}
      - expect_text: {pattern: Here I am}
  - name: gives up after a minute
    steps:
      - launch_tui:
          mock: {routes: [{delay: 3600}]}
      - send_keys: {keys: "Anybody?", press: [enter], expect: no answer for a minute}
  - name: survives a dropped connection
    steps:
      - launch_tui:
          mock: {routes: [{events: [The answer is], drop: true}]}
      - send_keys: {keys: "Six times seven?", press: [enter], expect: the connection was lost}
      - mock_http: {routes: [{events: [It is 42.]}]}
      - send_keys: {keys: "Again?", press: [enter], expect: It is 42}
