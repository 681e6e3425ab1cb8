// Runs the row of the table that its argument holds.
import { launch } from "../../../clients/js/src/index.ts";

const { command, timeout, steps } = JSON.parse(process.argv[2]);
const term = await launch(command, { timeout });
const verbs = {
  expect: (text) => term.expect(text, { timeout: 60 }),
  press: (key) => term.press(key),
  gone: (text) => term.expectGone(text),
};
for (const { verb, text } of steps) {
  await verbs[verb](text);
}
await term.close();
