// As much of MCP on stdio as calling the binary's tools takes.
import { type ChildProcess, spawn } from "node:child_process";
import type { Socket } from "node:net";
import { createInterface } from "node:readline";
// A test's fake timers leave these alone.
import { clearTimeout, setTimeout } from "node:timers";
import { findBinary, name, remedy } from "./binary.ts";
import { ServerError, TuiError } from "./errors.ts";
import { freeForm, version } from "./table.ts";

// These win over the MCP_TUI_ variables that the user may have set for an agent's server.
const flags = ["--toolset=library", "--shared=false", "--session-ttl=0"];
const handshakeMilliseconds = 30_000;

/** What the server is told of a call's test. It has the rules. */
export interface Step {
  /** The file and line of the call. */
  source?: string;
  name?: string;
  /** The same when a runner runs the test again, while attempt is new each time. */
  id?: string;
  attempt?: string;
  traces?: string;
  update?: boolean;
  update_with?: string;
  ledger?: string;
  /** The variables that a launch must pass on, whatever they are. */
  set_by_test?: string[];
}

interface Status {
  success: boolean;
  error: string;
  error_code: string;
}

interface Reply {
  id?: number | null;
  method?: string;
  error?: { message: string };
  result?: {
    serverInfo?: { name: string; version: string };
    isError?: boolean;
    content?: { type: string; text: string; data: string }[];
    structuredContent?: Status;
  };
}

const toSnakeCase = (key: string): string => key.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`);
const toCamelCase = (key: string): string => key.replace(/_(.)/g, (_, letter: string) => letter.toUpperCase());

function respell(value: unknown, spell: (key: string) => string): unknown {
  if (value instanceof RegExp || (typeof value === "number" && !Number.isFinite(value))) {
    throw new TypeError(`${value} cannot be an argument here`);
  }
  if (Array.isArray(value)) {
    return value.map((item) => respell(item, spell));
  }
  if (typeof value !== "object" || value === null || value instanceof Date) {
    return value;
  }
  const respelt: Record<string, unknown> = {};
  for (const [key, inner] of Object.entries(value)) {
    respelt[spell(key)] = freeForm.includes(key) ? inner : respell(inner, spell);
  }
  return respelt;
}

/** One server process. It ends its programs when its stdin closes, also if this process is killed. */
export class Server {
  readonly #binary = findBinary() ?? name;
  readonly #process: ChildProcess;
  readonly #ended: Promise<void>;
  readonly #pending = new Map<number, { resolve(reply: Reply): void; reject(error: Error): void }>();
  #lastId = 0;
  #failure?: ServerError;

  constructor() {
    // A session of its own keeps Ctrl+C from it, so that a cleanup still has the terminal.
    // Under Jest, process.env is the test's own copy, which spawn would not take by itself.
    this.#process = spawn(this.#binary, flags, { stdio: ["pipe", "pipe", "inherit"], detached: true, env: process.env });
    // The process's end reports a broken pipe.
    this.#process.stdin?.on("error", () => {});
    this.#process.on("error", (error: NodeJS.ErrnoException) =>
      this.#fail(`cannot run ${this.#binary}: ${error.code}; ${remedy}`),
    );
    this.#ended = new Promise((resolve) => {
      this.#process.on("close", (code, signal) => {
        this.#fail(this.#lastId > 1 ? `${this.#binary} ended with status ${signal ?? code}; see its stderr` : this.#stranger);
        resolve();
      });
    });
    if (this.#process.stdout) {
      createInterface({ input: this.#process.stdout }).on("line", (line) => this.#receive(line));
    }
  }

  get #stranger(): string {
    return `${this.#binary} did not answer as an MCP server; see its stderr, or ${remedy}`;
  }

  async greet(): Promise<void> {
    const timer = setTimeout(() => this.#fail(this.#stranger), handshakeMilliseconds);
    const hello = { protocolVersion: "2025-11-25", capabilities: {}, clientInfo: { name: `${name}-js`, version } };
    const reply = await this.#request("initialize", hello).finally(() => clearTimeout(timer));
    const info = reply.result?.serverInfo;
    const found = `${info?.name} ${String(info?.version).split("+")[0]}`;
    if (found !== `${name} ${version}`) {
      throw this.#fail(info ? `${this.#binary} is ${found}, which does not match this library; ${remedy}` : this.#stranger);
    }
    this.#send({ method: "notifications/initialized" });
  }

  /** Gives a tool's result or its image, and rejects with a TuiError for whatever fails a test. */
  async call(tool: string, args: object, step: Step): Promise<unknown> {
    const _meta = { [`${name}/step`]: { ...step, camel_case: true } };
    const { result, error } = await this.#request("tools/call", { name: tool, arguments: respell(args, toSnakeCase), _meta });
    const content = result?.content?.[0];
    if (!content || result.isError) {
      throw new TuiError(content?.text ?? String(error?.message), "invalid_argument");
    }
    if (content.type === "image") {
      return Buffer.from(content.data, "base64");
    }
    const fields: Status = result.structuredContent ?? JSON.parse(content.text);
    if (!fields.success) {
      throw new TuiError(fields.error, fields.error_code);
    }
    return respell(fields, toCamelCase);
  }

  get busy(): boolean {
    return this.#pending.size > 0;
  }

  async close(): Promise<void> {
    this.#failure ??= new ServerError("the terminal was closed before this call ended");
    for (const requestId of this.#pending.keys()) {
      this.#send({ method: "notifications/cancelled", params: { requestId } });
    }
    this.#process.stdin?.end();
    this.#process.ref();
    (this.#process.stdout as Socket | null)?.ref();
    await this.#ended;
  }

  #send(message: object): void {
    this.#process.stdin?.write(`${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`);
  }

  #request(method: string, params: object): Promise<Reply> {
    return new Promise((resolve, reject) => {
      if (this.#failure) {
        throw this.#failure;
      }
      const id = ++this.#lastId;
      this.#send({ id, method, params });
      this.#pending.set(id, { resolve, reject });
      this.#holdOpenWhileBusy();
    });
  }

  #receive(line: string): void {
    let id: number;
    let reply: Reply;
    try {
      reply = JSON.parse(line);
      // A line that is too long to read is refused without an ID.
      id = reply.id ?? (reply.error ? this.#lastId : 0);
    } catch {
      this.#fail(this.#stranger);
      return;
    }
    this.#pending.get(id)?.resolve(reply);
    this.#pending.delete(id);
    this.#holdOpenWhileBusy();
  }

  // A terminal that a failed test never closed must not keep Node running.
  #holdOpenWhileBusy(): void {
    const hold = this.busy || this.#process.stdin?.writableEnded ? "ref" : "unref";
    this.#process[hold]();
    (this.#process.stdout as Socket | null)?.[hold]();
  }

  #fail(message: string): ServerError {
    this.#failure ??= new ServerError(message);
    for (const { reject } of this.#pending.values()) {
      reject(this.#failure);
    }
    this.#pending.clear();
    this.#process.kill("SIGKILL");
    return this.#failure;
  }
}
