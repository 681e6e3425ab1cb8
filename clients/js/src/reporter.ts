import { rmSync, writeFileSync } from "node:fs";
import type { Reporter, TestModule, Vitest } from "vitest/node";
import { ledgerPath, prepareLedger } from "./run.ts";
import { Server } from "./server.ts";

/** A Vitest reporter that ends a run with the snapshots that it wrote and, if every test has passed, those that none used. */
export default class SnapshotReporter implements Reporter {
  readonly #ledger = ledgerPath(process.pid);
  #vitest?: Vitest;

  onInit(vitest: Vitest): void {
    this.#vitest = vitest;
  }

  onTestRunStart(): void {
    writeFileSync(prepareLedger(this.#ledger), "");
  }

  async onTestRunEnd(modules: readonly TestModule[], _errors: unknown, reason: string): Promise<void> {
    const server = new Server();
    try {
      await server.greet();
      const whole = reason === "passed" ? await this.#wholeFolders(modules) : [];
      const { summary } = (await server.call("summarize_snapshots", { whole }, { ledger: this.#ledger })) as { summary: string };
      if (summary) {
        this.#vitest?.logger.log(summary);
      }
    } finally {
      rmSync(this.#ledger, { force: true });
      await server.close();
    }
  }

  async #wholeFolders(modules: readonly TestModule[]): Promise<string[]> {
    const { config } = this.#vitest ?? {};
    const all = (await this.#vitest?.globTestSpecifications()) ?? [];
    return !config || config.testNamePattern || config.shard || modules.length < all.length ? [] : [config.root];
  }
}
