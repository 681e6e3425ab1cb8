// A small chat client. It streams each answer from $API, tries again after a 429, and gives up after a minute of silence.
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";

const patienceSeconds = 60;
const maxTries = 3;

/** @type {(message: string, signal: AbortSignal) => Promise<Response>} */
async function post(message, signal) {
  for (let tries = 1; ; tries++) {
    const headers = { authorization: `Bearer ${process.env.API_KEY}` };
    const body = JSON.stringify({ message });
    const response = await fetch(`${process.env.API}/chat`, { method: "POST", headers, body, signal });
    if (response.status !== 429 || tries === maxTries) {
      return response;
    }
    const seconds = Number(response.headers.get("retry-after") ?? 1);
    console.log(`Busy. Trying again in ${seconds} s.`);
    await sleep(seconds * 1000, undefined, { signal });
  }
}

/** @type {(message: string, call: AbortController) => Promise<void>} */
async function ask(message, call) {
  const silence = setTimeout(() => call.abort("no answer for a minute"), patienceSeconds * 1000);
  try {
    const response = await post(message, call.signal);
    if (!response.ok) {
      console.log(`[the server says ${response.status}]`);
      return;
    }
    let unfinished = "";
    for await (const text of response.body.pipeThrough(new TextDecoderStream())) {
      silence.refresh();
      const lines = (unfinished + text).split("\n");
      unfinished = lines.pop();
      for (const line of lines.filter((line) => line.startsWith("data: "))) {
        process.stdout.write(line.slice("data: ".length));
      }
    }
    console.log();
  } catch {
    console.log(`[${call.signal.reason ?? "the connection was lost"}]`);
  } finally {
    clearTimeout(silence);
  }
}

let call = new AbortController();
const input = createInterface({ input: process.stdin, output: process.stdout, prompt: "> " });
process.stdin.on("keypress", (_, key) => key.name === "escape" && call.abort("stopped"));
input.prompt();
for await (const message of input) {
  call = new AbortController();
  await ask(message, call);
  input.prompt();
}
