// The one file that differs in the CommonJS build, which has no import.meta. scripts/release replaces it there.
import { fileURLToPath } from "node:url";

/** The path of a file in this library's folder. */
export const here: string = fileURLToPath(import.meta.url);
