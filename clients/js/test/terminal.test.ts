import assert from "node:assert/strict";
import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { launch, type Terminal, Tui, TuiError } from "../src/index.ts";

const menu = String.raw`printf 'Apple\n\033[7mBanana\033[m\nOK OK\n'; cat`;
const folder = mkdtempSync(join(tmpdir(), "tui-"));
const tui = new Tui({ folder, traces: join(folder, "traces") });
after(() => tui.close().finally(() => rmSync(folder, { recursive: true })));

test("types, presses and reads", async () => {
  const term = await tui.launch('read -r name; echo "hello $name"; stty size; cat', { size: [60, 20] });
  await term.type("Adx");
  await term.press("backspace", "a", "enter");
  assert.equal(await term.screen(), "Ada\nhello Ada\n20 60");
  assert.deepEqual(await term.expectMatch(/^(\d+) (\d+)$/), ["20 60", "20", "60"]);
  await term.press("ctrl+d");
  await term.expectExit();
});

test("text stays text", async () => {
  const term = await tui.launch(["sh", "-c", 'printf "<%s>" "$@" "$my_Var"; cat', "sh", "it's", "$HOME *", ""], {
    env: { my_Var: "1" },
  });
  await term.expect("<it's><$HOME *><><1>");
  await term.type("a\\n/ é日");
  await term.expect("a\\n/ é日");
  await term.expectGone("a.n");
  await term.expect(/A.N\//i);
});

test("locators", async () => {
  const term = await tui.launch(menu);
  await term.expect("Banana", { highlighted: true });
  await term.expect("OK", { count: 2, area: { rowStart: 2 } });
  await term.expectGone("Apple", { style: { reverse: true } });
  assert.deepEqual(
    (await term.find({ highlighted: true })).map(({ text }) => text),
    ["Banana"],
  );
  await assert.rejects(term.expect("Apple", { highlighted: true, timeout: 0 }), /«Banana»/);
  await assert.rejects(term.expectGone("Apple", { timeout: 0 }), TuiError);
});

test("clicks and pastes", async () => {
  const term = await tui.launch(String.raw`stty raw -echo; printf '\033[?1000;1006;2004hA B A\r\n'; cat -v`);
  await term.click("A", { nth: 1 });
  await term.expect("[<0;5;1M");
  await term.paste("a\\n");
  await term.expect("[200~a\\n^[[201~");
});

test("assertions retry", async () => {
  async function late(): Promise<Terminal> {
    const term = await tui.launch("read x; sleep 0.3; echo late; cat", { settleTime: 0 });
    await term.type("\n");
    return term;
  }
  const term = await late();
  await term.assertAtPosition("late", 1, 0);
  await term.snapshot("late.snap", { update: true });
  await (await late()).snapshot("late.snap");
  await assert.rejects((await tui.launch(menu)).snapshot("late.snap", { timeout: 0 }), /TUITEST_UPDATE=1 accepts it/);
});

test("an assertion that does not hold rejects with the screen and a trace, in this library's words", async () => {
  const term = await tui.launch(menu, { timeout: 0 });
  await assert.rejects(term.assertContains("Cherry"), /"Cherry", but it is not there/);
  await assert.rejects(term.assertAtPosition("Pear", 0, 0), /"Pear" at row 0, col 0, but found "Appl"/);
  await assert.rejects(term.expect("apple"), (error: TuiError) => {
    assert.match(error.stack ?? "", /ignoreCase.*0 │Apple.*trace: .*terminal\.test\.ts/s);
    assert.match(readFileSync(error.trace ?? "", "utf8"), /terminal\.test\.ts:\d+.*Banana/s);
    return error.code === "timeout";
  });
});

for (const [ending, status] of [
  ["exit 3", 3],
  ["kill -SEGV $$", "SIGSEGV"],
] as const) {
  test(`${ending} fails unless it is expected`, async () => {
    const term = await tui.launch(ending);
    await term.waitFor({ exit: true });
    await assert.rejects(term.close(), { code: "crash", message: new RegExp(`${status}; if it should`) });
    await assert.rejects((await tui.launch(ending)).expectExit(), new RegExp(`${status}, not 0`));
    await (await tui.launch(ending)).expectExit(status);
  });
}

test("a crash that is under way when the test ends fails it", async () => {
  const script = "sleep 0.2; echo bye; i=0; while [ $i -lt 10000 ]; do i=$((i+1)); done; exit 3";
  const term = await tui.launch(script, { settleTime: 0 });
  await term.expect("bye");
  await assert.rejects(term.close(), { code: "crash" });
});

test("a forgotten await fails the test", async () => {
  const term = await tui.launch("cat");
  const forgotten = assert.rejects(term.expect("never"), /closed before this call ended/);
  await assert.rejects(term.close(), /is an await missing/);
  await forgotten;
});

test("other tools, whose results keep the program's own names", async () => {
  const term = await tui.launch(String.raw`printf '\033]1337;SetUserVar=my_view=YQ==\007'; cat`);
  await term.resize(30, 5);
  await term.waitFor({ state: { my_view: "a" } });
  const { width, cursorRow, state } = await term.getStatus();
  assert.deepEqual({ width, cursorRow, state }, { width: 30, cursorRow: 0, state: { my_view: "a" } });
  assert.equal(Buffer.from(await term.screenshot()).toString("latin1", 1, 4), "PNG");
  assert.equal((await term.listSessions()).sessions[0]?.pid, term.launched.pid);
  assert.equal((await term.closeSession({ grace: 0 })).signal, "SIGHUP");
  assert.equal((await (await tui.launch("cat")).closeSession({ grace: 30 })).signal, "SIGTERM");
  await assert.rejects(term.screen(), /is closed/);
});

test("calls overlap", async () => {
  const term = await tui.launch("cat");
  await Promise.all([term.expect("typed later"), term.type("typed later")]);
});

test("bad input names its cause", async () => {
  await assert.rejects(launch("no-such-program"), { code: "launch_failed", message: /no-such-program/ });
  // @ts-expect-error: JavaScript has no types to catch this.
  await assert.rejects(launch("cat", { clok: "auto" }), /clok/);
  const term = await tui.launch("cat");
  await assert.rejects(term.press("entre"), /entre/);
  // @ts-expect-error: as from a mistyped property.
  await assert.rejects(term.expectMatch(undefined), /pattern/);
  await assert.rejects(term.expect("x", { timeout: Number.NaN }), TypeError);
  await assert.rejects(term.type("x".repeat(17_000_000)), TuiError);
  await term.type("still here");
  await term.expect("still here");
});

test("a wait for the test's own condition lets the program's time pass", async () => {
  const never = (await tui.launch("cat")).waitUntil(() => false, { timeout: 0.01 });
  await assert.rejects(never, { code: "timeout", message: /the condition did not hold/ });
  const term = await tui.launch("sleep 100; touch done; cat", { clock: "auto", cwd: folder });
  if (term.launched.clock === "virtual") {
    await term.waitUntil(async () => existsSync(join(folder, "done")), { timeout: 600 });
    assert.equal(Math.round(((await term.getStatus()).elapsed ?? 0) / 5), 20);
  }
});

test("isolated programs share the test's folders", async (t) => {
  let home = "";
  await t.test("test", async (t) => {
    const own = new Tui({ test: t });
    home = own.home;
    writeFileSync(join(own.workdir, "a"), "one\n");
    await (await own.launch("echo two > ~/b", { isolate: true })).expectExit();
    await (await own.launch("echo $(cat a ~/b) $TZ", { isolate: true })).expect("one two UTC");
  });
  assert.equal(existsSync(home), false);
});

test("a variable that the test has set reaches the program", async () => {
  process.env.CLICOLOR = "by the test";
  const term = await tui.launch('echo "<$CLICOLOR>"').finally(() => delete process.env.CLICOLOR);
  await term.expect("<by the test>");
});

test("run checks how a command ends", async () => {
  const term = await tui.launch("bash --norc");
  assert.equal(await term.run("echo one; false", { status: 1 }), "one");
  await assert.rejects(term.run("false"), /status 1, not 0/);
});
