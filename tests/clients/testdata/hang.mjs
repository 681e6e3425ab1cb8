import { launch } from "../../../clients/js/src/index.ts";

const term = await launch("trap '' HUP; sleep 600 & echo $$ $!; wait", { timeout: 600 });
console.log((await term.expectMatch(/\d+ \d+\n/))[0].trim());
if (process.argv[2] !== "forget") {
  await term.expect("never");
}
