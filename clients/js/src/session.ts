// A program as a test sees it. The server has the verdict on each call and on the program's end; this rejects with it.
import { stderr } from "node:process";
import { TuiError } from "./errors.ts";
import { sourceLine } from "./run.ts";
import { Server, type Step } from "./server.ts";
import { type CloseSessionResult, type LaunchTuiOptions, type LaunchTuiResult, Tools } from "./tools.ts";

export interface Settings {
  folder: string;
  step: Step;
  /** No Tui will be closed, so closing the terminal ends the test. */
  concludesItself: boolean;
}

/** The error of a test that has failed. */
export interface Failure {
  message: string;
  stack?: string;
}

interface Evidence {
  evidence: string;
  screen: string | null;
  trace: string | null;
}

const environmentAtImport = { ...process.env };

export class Session extends Tools {
  /** What the launch gave, such as the pid and the clock in force. */
  launched!: LaunchTuiResult;
  protected readonly settings: Settings;
  readonly #server = new Server();
  readonly #setByTest = Object.keys(process.env).filter((name) => process.env[name] !== environmentAtImport[name]);
  readonly #command: string;
  #closing?: Promise<unknown>;
  #hasSnapshots = false;
  /** The error of the last call, if it failed. */
  #lastError?: TuiError;

  /** @internal */
  constructor(command: string, settings: Settings) {
    super();
    this.#command = command;
    this.settings = settings;
  }

  /** @internal */
  async start(options: LaunchTuiOptions): Promise<void> {
    const source = sourceLine();
    try {
      await this.#server.greet();
      this.launched = await this.#request("launch_tui", { command: this.#command, ...options }, source);
    } catch (error) {
      await this.abandon();
      throw error;
    }
  }

  async #request<Result>(tool: string, args: object, source: string): Promise<Result> {
    return (await this.#server.call(tool, args, { ...this.settings.step, source, set_by_test: this.#setByTest })) as Result;
  }

  protected async call<Result>(tool: string, args: object): Promise<Result> {
    if (this.#closing) {
      throw new TuiError(`the terminal of ${this.#command} is closed`, "no_session");
    }
    if (tool === "close_session") {
      this.#closing = this.#close(args);
      return (await this.#closing) as Result;
    }
    this.#hasSnapshots ||= tool === "assert_snapshot";
    return await this.#ask(tool, args);
  }

  async #ask<Result>(tool: string, args: object): Promise<Result> {
    const source = sourceLine();
    this.#lastError = undefined;
    try {
      return await this.#request(tool, args, source);
    } catch (error) {
      if (error instanceof TuiError) {
        this.#lastError = await this.#explained(error, error.message, source);
      }
      throw this.#lastError ?? error;
    }
  }

  /** Has the failure traced, and gives an error with the evidence. */
  async #explained(cause: TuiError, failure: string, source: string): Promise<TuiError> {
    const { evidence, screen, trace } = await this.#request<Evidence>("explain_failure", { message: failure }, source).catch(
      (obstacle: Error) => ({ evidence: `no trace: ${obstacle.message}`, screen: null, trace: null }),
    );
    // A new error, since runners print the stack, which holds the first message. They would also print enumerable fields.
    return Object.defineProperties(new TuiError(`${cause.message}\n${evidence}`, cause.code), {
      screen: { value: screen ?? undefined, enumerable: false },
      trace: { value: trace ?? undefined, enumerable: false },
    });
  }

  async #close(args: object): Promise<CloseSessionResult> {
    // Without a runner to ask, this is the sign that the test is failing.
    const failing = this.settings.concludesItself && this.#lastError !== undefined;
    let passed = false;
    try {
      if (this.#server.busy) {
        throw new TuiError(`the terminal of ${this.#command} was closed while a call was running; is an await missing?`);
      }
      const result = await this.#ask<CloseSessionResult>("close_session", args);
      passed = !failing;
      return result;
    } finally {
      // The server keeps the snapshots until it is told how the test has ended.
      if (!passed || !this.#hasSnapshots || this.settings.concludesItself) {
        await this.conclude(passed);
      }
    }
  }

  /** @internal Has the snapshots written if the test has passed, and ends the server. */
  async conclude(passed: boolean): Promise<void> {
    try {
      if (this.#hasSnapshots) {
        this.#hasSnapshots = false;
        stderr.write((await this.#request<{ summary: string }>("conclude_test", { passed }, "")).summary);
      }
    } finally {
      await this.#server.close();
    }
  }

  /** @internal Gives the evidence for a failure of the test's own, unless its message has that already. */
  async report(failure: Failure): Promise<string> {
    if (this.#closing || failure.message === this.#lastError?.message) {
      return "";
    }
    const heading = new TuiError(`the terminal of ${this.#command}:`);
    return `\n\n${(await this.#explained(heading, failure.message, sourceLine(failure.stack ?? ""))).message}`;
  }

  /** @internal Closes without a verdict. */
  async abandon(): Promise<void> {
    this.#closing ??= this.conclude(false);
    await this.#closing.catch(() => {});
  }

  /** Ends the program and its descendants. It rejects if the program had crashed or failed, or hangs. */
  async close(): Promise<void> {
    await (this.#closing ? this.abandon() : this.closeSession());
  }

  async [Symbol.asyncDispose](): Promise<void> {
    await this.close();
  }
}
