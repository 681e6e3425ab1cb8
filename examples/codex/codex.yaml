# yaml-language-server: $schema=../../schemas/scenario.json
# OpenAI's Codex CLI against a mock of the Responses API. Start it with ./run, which shuts it off from the network.
version: 2
name: codex
isolate: true
launch:
  command: exec codex -c "model_providers.mock.base_url='$MOCK_URL/v1'"
  clock: virtual
  time: 2030-01-31T09:00:00Z
  timeout: 60
  # What Codex wants from elsewhere also comes to the mock, as a proxy. A name look-up would put the clock at real speed.
  env: {MOCK_KEY: not-a-real-key, HTTPS_PROXY: $MOCK_URL}

x-events:
  - &created {data: {type: response.created, response: {id: r1}}}
  - &opened {data: {type: response.output_item.added, item: {type: message, role: assistant, id: m1, content: []}}}
  - &first {data: {type: response.output_text.delta, delta: "Roses are red.\n\n"}}
  - &second {data: {type: response.output_text.delta, delta: "Violets are blue.\n\n"}, delay: 20}
  - &closed
    data:
      type: response.output_item.done
      item: {type: message, role: assistant, id: m1, content: [{type: output_text, text: "Roses are red.\n\nViolets are blue.\n\n"}]}
  - &completed {data: {type: response.completed, response: {id: r1}}}
x-routes:
  - &elsewhere {method: CONNECT, status: 403}
  # Beside each first message, Codex asks for a title for the conversation.
  - &title {path: /v1/responses, contains: single-line task title, events: [*created, *completed]}
  - &poem {path: /v1/responses, delay: 2, events: [*created, *opened, *first, *second, *closed, *completed]}

setup:
  - name: only loopback is there
    run: test "$(ip -o link | wc -l)" = 1
  - write_files:
      ~/.codex/config.toml: |
        model = "mock-model"
        model_provider = "mock"
        check_for_update_on_startup = false
        [model_providers.mock]
        name = "Mock"
        env_key = "MOCK_KEY"
        [projects."${{ scratch }}"]
        trust_level = "trusted"
        [tui]
        animations = false
        show_tooltips = false
        status_line = ["model-name"]
        [features]
        apps = false
        plugins = false
        shell_snapshot = false
  - launch_tui:
      mock: {routes: [*elsewhere, *title, *poem]}
  - assert_contains: {text: mock-model}
  - send_keys: {keys: Write a poem}

tests:
  - name: streams an answer
    steps:
      - send_keys: {press: [enter], expect: Roses are red}
      - assert_snapshot: {path: snapshots/mid-stream.snap, area: {row_start: 4, row_end: 22}}
      - assert_contains: {text: Violets are blue}
      - mock_http: {contains: '"text":"Write a poem"'}
        want: {requests: [{method: POST, path: /v1/responses, headers: {authorization: Bearer not-a-real-key}}]}

  - name: stops at Escape
    steps:
      - send_keys: {press: [enter], expect: Roses are red}
      - send_keys: {press: [esc], expect: interrupted}
      - advance_clock: {seconds: 60}
      - assert_contains: {text: Violets, absent: true}
      - mock_http: {contains: '"text":"Write a poem"'}
        want: {requests: [{state: cancelled}]}

  - name: tries again after a 429
    steps:
      - mock_http:
          routes:
            - *elsewhere
            - *title
            - {path: /v1/responses, times: 1, status: 429, headers: {Retry-After: 30}, json: {error: {code: rate_limit_exceeded}}}
            - *poem
      - send_keys: {press: [enter]}
      - advance_clock: {seconds: 25}
      - mock_http: {contains: '"text":"Write a poem"'}
        want: {requests: [{status: 429}]}
      - assert_contains: {text: Violets are blue}
      - mock_http: {contains: '"text":"Write a poem"'}
        want: {requests: [{status: 429}, {status: 200}]}

  - name: reconnects after a dropped connection
    steps:
      - mock_http:
          routes:
            - *elsewhere
            - *title
            - {path: /v1/responses, times: 1, events: [*created, *opened, *first], drop: true}
            - *poem
      - send_keys: {press: [enter]}
      - assert_contains: {text: Violets are blue}
      - mock_http: {contains: '"text":"Write a poem"'}
        want: {requests: [{state: dropped}, {status: 200}]}
