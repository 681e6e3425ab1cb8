/** A call failed, an assertion did not hold, or the program crashed. */
export class TuiError extends Error {
  override name = "TuiError";
  /** The tool's error_code, or else "assertion" or "crash". */
  code: string;
  /** The screen as the message shows it. */
  screen?: string;
  /** The path of the session's HTML trace. */
  trace?: string;

  constructor(message: string, code = "assertion") {
    super(message);
    this.code = code;
  }
}

/** The mcp-tui-test binary is missing, is of another release, or has ended. */
export class ServerError extends Error {
  override name = "ServerError";
}
