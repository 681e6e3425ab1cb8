import { resolve } from "node:path";
import { Session } from "./session.ts";
import type { AssertSnapshotOptions, Locator, RunCommandResult, Span } from "./tools.ts";

/** Plain text, a regular expression in RE2's syntax, or a locator alone. */
export type Target = string | RegExp | Locator;

export interface Waiting {
  /** Seconds. The default is the launch's. */
  timeout?: number;
}

export interface ExpectOptions extends Locator, Waiting {
  /** Exactly this many matches. */
  count?: number;
  /** Ignore text from before the last input. */
  newOnly?: boolean;
}

function locate<Options extends Locator>(target: Target, options: Options): Options {
  if (target instanceof RegExp) {
    const flags = target.flags.replace(/[^is]/g, "");
    return { pattern: (flags && `(?${flags})`) + target.source, ...options };
  }
  return { ...(typeof target === "object" ? target : { pattern: target, literal: true }), ...options };
}

/** A program and its screen. Input resolves once the program has reacted, and expectations wait. Times are seconds. */
export class Terminal extends Session {
  /** Types text as it is. A newline is Enter. */
  async type(text: string): Promise<void> {
    await this.sendKeys({ keys: text.replaceAll("\\", "\\\\") });
  }

  /** Presses keys by name, such as "enter", "up", "ctrl+c" or "q". "down*3" repeats. */
  async press(...keys: string[]): Promise<void> {
    await this.sendKeys({ press: keys });
  }

  /** Pastes text as a terminal does. */
  async paste(text: string): Promise<void> {
    await this.sendKeys({ keys: text, paste: true });
  }

  /** Waits until there is exactly one match, and clicks it. */
  async click(target: Target, options: Locator & Waiting = {}): Promise<void> {
    const { timeout, ...find } = locate(target, options);
    await this.sendMouse({ find, timeout });
  }

  /** Lets the program's time pass: in moments on a virtual clock. */
  async advance(seconds: number): Promise<void> {
    await this.advanceClock(seconds);
  }

  /** Runs a command in the terminal's shell, checks that it ends with the exit code status, or 0, and gives its output. */
  async run(command: string, options: Waiting & { status?: number } = {}): Promise<string> {
    return (await this.call<RunCommandResult>("expect_command", { ...options, command })).output;
  }

  /** Waits for text. With a count, a style or an area it must be on the screen; without, it may have scrolled off. */
  async expect(target: Target, options: ExpectOptions = {}): Promise<void> {
    const { timeout, count, newOnly, ...find } = locate(target, options);
    const { pattern, literal, ignoreCase, ...narrowing } = find;
    if (pattern !== undefined && count === undefined && Object.values(narrowing).every((value) => value === undefined)) {
      await this.expectText(pattern, { literal, ignoreCase, newOnly, timeout });
    } else if (newOnly) {
      throw new TypeError("newOnly goes with text alone, not with a count, a style or an area");
    } else {
      await this.waitFor({ find, count, timeout });
    }
  }

  /** Waits until nothing matches on the screen of a program that has drawn, and has settled. */
  async expectGone(target: Target, options: Locator & Waiting = {}): Promise<void> {
    await this.expect(target, { ...options, count: 0 });
  }

  /** Waits for a regular expression, and gives the match and then its groups. */
  async expectMatch(regex: RegExp | string, options: Pick<ExpectOptions, "ignoreCase" | "timeout"> = {}): Promise<string[]> {
    const { pattern } = locate<Locator>(regex, {});
    // The server refuses a pattern that is missing.
    const { match, groups } = await this.expectText(pattern as string, options);
    return [match ?? "", ...groups];
  }

  /** Waits for the program's end, and checks its exit code, or a signal such as "SIGINT". */
  async expectExit(status: number | string = 0, options: Waiting = {}): Promise<void> {
    await this.call("expect_exit", { ...options, status: String(status) });
  }

  /**
   * Calls a function of the test's own until it gives something truthy, and gives that. Between the tries the program's
   * time passes, also on a virtual clock.
   */
  async waitUntil<Value>(condition: () => Value | Promise<Value>, options: Waiting = {}): Promise<NonNullable<Value>> {
    for (let wait = 0; ; ) {
      const value = await condition();
      if (value) {
        return value;
      }
      ({ wait } = await this.call<{ wait: number }>("pause_between_tries", { ...options, wait }));
    }
  }

  /** Waits until the screen matches a snapshot file. In an update, the file is written once the test has passed. */
  async snapshot(path: string, options: AssertSnapshotOptions = {}): Promise<void> {
    await this.assertSnapshot(resolve(this.settings.folder, path), options);
  }

  /** Gives the screen's text. */
  async screen(): Promise<string> {
    return (await this.captureScreen({ useBuffer: true })).screen ?? "";
  }

  /** Gives the position and style of each match, without waiting. There may be none. */
  async find(target: Target, options: Locator = {}): Promise<Span[]> {
    return (await this.findText(locate(target, options))).matches;
  }
}
