import { resolve } from "node:path";
import type { Settings } from "./session.ts";
import { Terminal } from "./terminal.ts";
import type { LaunchTuiOptions } from "./tools.ts";

export interface LaunchOptions extends LaunchTuiOptions {
  /** Columns and rows. */
  size?: readonly [number, number];
}

export interface TuiOptions {
  /** What traces are named after. The default is the command. */
  name?: string;
  /** Where the paths of snapshots start. */
  folder?: string;
  /** Where a failure's HTML trace goes; "" for nowhere. */
  traces?: string;
  /** Write snapshots from the screen. */
  update?: boolean;
  /** Seconds that a wait lasts, unless its launch or the wait itself says otherwise. */
  timeout?: number;
}

const quote = (word: string): string => (/^[\w./:,@-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`);

/** Launches terminals, and closes them together. The Vitest fixture `tui` is one. */
export class Tui {
  readonly #settings: Settings;
  readonly #timeout?: number;
  readonly #terminals: Terminal[] = [];

  constructor({
    name,
    folder = ".",
    traces = process.env.TUITEST_TRACES ?? "tui-traces",
    update = false,
    timeout,
  }: TuiOptions = {}) {
    // node --test passes its flags on to each test file's process.
    update ||= /^(1|t|true)$/i.test(process.env.TUITEST_UPDATE ?? "") || process.execArgv.includes("--test-update-snapshots");
    this.#timeout = timeout;
    this.#settings = { name, folder: resolve(folder), traces: traces && resolve(traces), update };
  }

  /**
   * Starts a command line or a list of words, and resolves once the program has drawn and is waiting.
   * The program gets this process's folder and environment as they are now.
   */
  async launch(command: string | readonly string[], options: LaunchOptions = {}): Promise<Terminal> {
    const { size, ...rest } = options;
    const terminal = new Terminal(typeof command === "string" ? command : command.map(quote).join(" "), this.#settings);
    this.#terminals.push(terminal);
    await terminal.start({ dimensions: size?.join("x"), timeout: this.#timeout, ...rest });
    return terminal;
  }

  /** Closes every terminal. Given the error of a failed test, it adds their screens to that in place of judging their ends. */
  async close(failure?: { message: string }): Promise<void> {
    const terminals = this.#terminals.splice(0);
    if (failure) {
      const reports = await Promise.all(terminals.map((terminal) => terminal.report(failure.message)));
      failure.message += reports.join("");
    }
    const endings = await Promise.allSettled(terminals.map((terminal) => (failure ? terminal.abandon() : terminal.close())));
    const rejected = endings.find((ending) => ending.status === "rejected");
    if (rejected) {
      throw rejected.reason;
    }
  }

  async [Symbol.asyncDispose](): Promise<void> {
    await this.close();
  }
}

/** Is Tui.launch for one terminal. Close it, or declare it with `await using`. */
export async function launch(command: string | readonly string[], options: LaunchOptions = {}): Promise<Terminal> {
  return await new Tui().launch(command, options);
}
