/// <reference lib="esnext.disposable" preserve="true" />
export { ServerError, TuiError } from "./errors.ts";
export { type ExpectOptions, type Target, Terminal, type Waiting } from "./terminal.ts";
export type * from "./tools.ts";
export { type LaunchOptions, launch, type NodeTest, Tui, type TuiOptions } from "./tui.ts";
