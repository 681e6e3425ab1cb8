// A program's life as a test sees it: calls that reject, evidence of a failure, and a verdict on its end.
import { randomUUID } from "node:crypto";
import { mkdir } from "node:fs/promises";
import { join } from "node:path";
import { TuiError } from "./errors.ts";
import { Server } from "./server.ts";
import { retrying } from "./table.ts";
import {
  type CaptureScreenResult,
  type CloseSessionResult,
  type LaunchTuiOptions,
  type LaunchTuiResult,
  Tools,
} from "./tools.ts";

export const defaultTimeout = 10;
// A program that dies of these was asked to.
const requestsToEnd = ["SIGINT", "SIGTERM", "SIGHUP"];

export interface Settings {
  name: string | undefined;
  folder: string;
  traces: string;
  update: boolean;
}

/** The fields of calls and results that this file reads. */
interface Asked {
  timeout?: number;
  path?: string;
  row?: number;
  col?: number;
  absent?: boolean;
}

interface Answered {
  success?: boolean;
  error: string;
  errorCode: string;
  passed?: boolean;
  diff?: string;
  expected?: string;
  found?: string;
}

function describeMiss(asked: Asked, { diff, expected, found }: Answered): string {
  if (diff !== undefined) {
    return `the screen does not match ${asked.path}; TUITEST_UPDATE=1 accepts it\n${diff}`;
  }
  if (asked.row !== undefined) {
    return `row ${asked.row}, col ${asked.col} has ${JSON.stringify(found)}, not ${JSON.stringify(expected)}`;
  }
  return `${JSON.stringify(expected)} is ${asked.absent ? "still" : "not"} there`;
}

export class Session extends Tools {
  /** What the launch gave, such as the pid and the clock in force. */
  launched!: LaunchTuiResult;
  protected readonly settings: Settings;
  protected endJudged = false;
  readonly #server = new Server();
  readonly #command: string;
  readonly #traceName: string;
  #timeout = defaultTimeout;
  #closing?: Promise<unknown>;
  #lastError?: TuiError;

  /** @internal */
  constructor(command: string, settings: Settings) {
    super();
    this.#command = command;
    this.settings = settings;
    const words = (settings.name ?? command).match(/[\p{L}\p{N}]+/gu) ?? [];
    this.#traceName = `${words.join("-").slice(0, 50)}-${randomUUID().slice(0, 8)}.html`;
  }

  /** @internal */
  async start(options: LaunchTuiOptions): Promise<void> {
    this.#timeout = options.timeout ?? defaultTimeout;
    try {
      await this.#server.greet();
      this.launched = await this.#request("launch_tui", { command: this.#command, ...options });
    } catch (error) {
      await this.abandon();
      throw error;
    }
  }

  async #request<Result>(tool: string, args: object): Promise<Result & Answered> {
    const result = (await this.#server.call(tool, args)) as Result & Answered;
    if (result.success === false) {
      throw new TuiError(result.error, result.errorCode);
    }
    return result;
  }

  protected async call<Result>(tool: string, args: Asked & object): Promise<Result> {
    if (this.#closing) {
      throw new TuiError(`the terminal of ${this.#command} is closed`, "no_session");
    }
    if (tool === "close_session") {
      this.#closing = this.#judgeAndClose();
      return (await this.#closing) as Result;
    }
    try {
      const timeout = args.timeout ?? (retrying.includes(tool) ? this.#timeout : undefined);
      const result = await this.#request<Result>(tool, { ...args, timeout });
      if (result.passed === false) {
        throw new TuiError(describeMiss(args, result));
      }
      return result;
    } catch (error) {
      throw error instanceof TuiError ? await this.explained(error) : error;
    }
  }

  /** Adds the screen and the trace to an error, as far as they can be had. */
  protected async explained(cause: TuiError): Promise<TuiError> {
    const parts = [cause.message];
    const evidence: Pick<TuiError, "screen" | "trace"> = {};
    try {
      evidence.screen = (await this.#request<CaptureScreenResult>("capture_screen", { view: "screen" })).view ?? "";
      parts.push(evidence.screen);
      if (this.settings.traces) {
        const path = join(this.settings.traces, this.#traceName);
        await mkdir(this.settings.traces, { recursive: true });
        await this.#request("export_session", { path });
        evidence.trace = path;
        parts.push(`trace: ${path}`);
      }
    } catch (obstacle) {
      parts.push(`no trace: ${(obstacle as Error).message}`);
    }
    // A new error, since runners print the stack, which holds the first message. They would also print enumerable fields.
    this.#lastError = new TuiError(parts.join("\n\n"), cause.code);
    for (const [key, value] of Object.entries(evidence)) {
      Object.defineProperty(this.#lastError, key, { value, enumerable: false });
    }
    return this.#lastError;
  }

  protected describeEnd({ exitCode, signal }: CloseSessionResult): string {
    return `${this.#command} ${signal ? `was ended by ${signal}` : `exited with status ${exitCode}`}`;
  }

  async #judgeAndClose(): Promise<CloseSessionResult> {
    try {
      if (this.#server.busy) {
        throw new TuiError(`the terminal of ${this.#command} was closed while a call was running; is an await missing?`);
      }
      // A program that prints its last message and then crashes has not crashed yet when a wait sees that message.
      await this.#request("advance_clock", { seconds: 0 });
      const end = await this.#request<CloseSessionResult>("get_status", {});
      if (!this.endJudged && (end.exitCode || (end.signal && !requestsToEnd.includes(end.signal)))) {
        throw await this.explained(new TuiError(`${this.describeEnd(end)}; if it should, say so with expectExit`, "crash"));
      }
      return await this.#request("close_session", {});
    } finally {
      await this.#server.close();
    }
  }

  /** @internal Gives the evidence for a failure, unless its message has that already. */
  async report(message: string): Promise<string> {
    if (this.#closing || message === this.#lastError?.message) {
      return "";
    }
    return `\n\n${(await this.explained(new TuiError(`the terminal of ${this.#command}:`))).message}`;
  }

  /** @internal Closes without a verdict. */
  async abandon(): Promise<void> {
    this.#closing ??= this.#server.close();
    await this.#closing.catch(() => {});
  }

  /** Ends the program and its descendants. It rejects if the program had crashed or failed. */
  async close(): Promise<void> {
    await (this.#closing ? this.abandon() : this.closeSession());
  }

  async [Symbol.asyncDispose](): Promise<void> {
    await this.close();
  }
}
