import assert from "node:assert/strict";
import { test } from "node:test";
import { launch } from "../src/index.ts";

const client = `fetch(process.env.MOCK_URL, { headers: { "x-my_name": "Ada" } }).then((r) => r.text()).then(console.log);
process.stdin.resume();`;

test("a mock answers with names as they were written", async () => {
  const routes = [{ events: [{ event: "delta", data: { userId: 1, user_name: "a" } }] }];
  const term = await launch([process.execPath, "-e", client], { mock: { routes } });
  try {
    await term.expect('data: {"userId":1,"user_name":"a"}');
    const { requests } = await term.mockHttp();
    assert.equal(requests[0]?.headers["x-my_name"], "Ada");
  } finally {
    await term.close();
  }
});
