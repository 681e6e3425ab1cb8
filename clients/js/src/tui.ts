import { randomUUID } from "node:crypto";
import { existsSync, mkdirSync, mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { ledgerPath, prepareLedger } from "./run.ts";
import type { Step } from "./server.ts";
import type { Failure, Settings } from "./session.ts";
import { Terminal } from "./terminal.ts";
import type { LaunchTuiOptions } from "./tools.ts";

export interface LaunchOptions extends LaunchTuiOptions {
  /** Columns and rows. */
  size?: readonly [number, number];
}

/** As much of the context of a test in node:test as a Tui needs. */
export interface NodeTest {
  readonly name: string;
  after(hook: () => Promise<void>): void;
  diagnostic(message: string): void;
}

export interface TuiOptions {
  /** What traces are named after. The default is the test's name, or else the command. */
  name?: string;
  /** Where the paths of snapshots start. */
  folder?: string;
  /** Where a failure's HTML trace goes; "" for nowhere. */
  traces?: string;
  /** Write snapshots from the screen. */
  update?: boolean;
  /** Seconds that a wait lasts, unless its launch or the wait itself says otherwise. */
  timeout?: number;
  /** Close when this test of node:test ends, and learn from it whether it has passed. */
  test?: NodeTest;
}

const quote = (word: string): string => (/^[\w./:,@-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`);

/** Launches terminals, and closes them together. The Vitest fixture `tui` is one. */
export class Tui {
  /** @internal */
  readonly settings: Settings;
  readonly #timeout?: number;
  readonly #terminals: Terminal[] = [];
  #scratch?: string;

  constructor({
    test,
    name = test?.name,
    folder = ".",
    traces = process.env.TUITEST_TRACES ?? "tui-traces",
    update = false,
    timeout,
  }: TuiOptions = {}) {
    // node --test passes its flags on to each test file's process.
    update ||= /^(1|t|true)$/i.test(process.env.TUITEST_UPDATE ?? "") || process.execArgv.includes("--test-update-snapshots");
    const step: Step = { name, attempt: randomUUID(), traces: traces && resolve(traces), update };
    // A reporter that wants to know of every snapshot has made the file.
    const ledger = ledgerPath();
    if (update || existsSync(ledger)) {
      step.ledger = prepareLedger(ledger);
    }
    this.#timeout = timeout;
    this.settings = { folder: resolve(folder), step, concludesItself: false };
    test?.after(() => this.#closeAfter(test));
  }

  #scratchFolder(name: string): string {
    this.#scratch ??= realpathSync(mkdtempSync(join(tmpdir(), "tui-")));
    mkdirSync(join(this.#scratch, name), { recursive: true });
    return join(this.#scratch, name);
  }

  /** The working folder of the programs that are launched with isolate. It is empty at first, and goes with them. */
  get workdir(): string {
    return this.#scratchFolder("work");
  }

  /** Their HOME, likewise. */
  get home(): string {
    return this.#scratchFolder("home");
  }

  /**
   * Starts a command line or a list of words, and resolves once the program has drawn and is waiting.
   * The program gets this process's folder and environment as they are now.
   */
  async launch(command: string | readonly string[], options: LaunchOptions = {}): Promise<Terminal> {
    const { size, ...rest } = options;
    if (rest.isolate && !this.settings.concludesItself) {
      rest.cwd ??= this.workdir;
      rest.env = { HOME: this.home, ...rest.env };
    }
    const terminal = new Terminal(typeof command === "string" ? command : command.map(quote).join(" "), this.settings);
    this.#terminals.push(terminal);
    await terminal.start({ dimensions: size?.join("x"), timeout: this.#timeout, ...rest });
    return terminal;
  }

  /** Closes every terminal. Given the error of a failed test, it adds their screens to that in place of judging their ends. */
  async close(failure?: Failure): Promise<void> {
    if (failure) {
      failure.message += await this.#report(failure);
    }
    await this.end({ judged: !failure, passed: !failure });
  }

  async #closeAfter(test: NodeTest): Promise<void> {
    // The types of node:test lack this field, which wraps what the test threw.
    const error: (Error & { cause?: Failure }) | null = Reflect.get(test, "error");
    const report = error ? await this.#report(error.cause?.message ? error.cause : error) : "";
    if (report) {
      test.diagnostic(report);
    }
    await this.end({ judged: !error, passed: !error });
  }

  async #report(failure: Failure): Promise<string> {
    return (await Promise.all(this.#terminals.map((terminal) => terminal.report(failure)))).join("");
  }

  /** @internal Snapshots are written only if the test has passed so far, and every program then ends well. */
  async end({ judged, passed }: { judged: boolean; passed: boolean }): Promise<void> {
    const terminals = this.#terminals.splice(0);
    const errors: unknown[] = [];
    const noting = (error: unknown): void => void errors.push(error);
    await Promise.all(terminals.map((terminal) => (judged ? terminal.close() : terminal.abandon()).catch(noting)));
    for (const terminal of terminals) {
      await terminal.conclude(passed && errors.length === 0).catch(noting);
    }
    if (this.#scratch) {
      rmSync(this.#scratch, { recursive: true, force: true });
      this.#scratch = undefined;
    }
    if (errors.length > 0) {
      throw errors[0];
    }
  }

  async [Symbol.asyncDispose](): Promise<void> {
    await this.close();
  }
}

/** Is Tui.launch for one terminal. Close it, or declare it with `await using`. */
export async function launch(command: string | readonly string[], options: LaunchOptions = {}): Promise<Terminal> {
  const tui = new Tui();
  tui.settings.concludesItself = true;
  return await tui.launch(command, options);
}
