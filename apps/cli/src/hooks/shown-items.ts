import { appendFileSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { resolveHome, sha256 } from "@keelson/core-contracts";
import { toShownFolder } from "@keelson/memory";
import { attempt } from "../loading/attempt.js";

/** What hooks have put before one conversation's model. */
export interface ShownItems {
  /** Each item's id, with the ISO time at which it was last shown. */
  read(): Record<string, string>;
  /** Notes the items of a hand-over or a glance. */
  add(ids: readonly string[]): void;
  /** Forgets them, as the model has. */
  clear(): void;
}

const KEPT_MS = 30 * 86_400_000;
const LINE = /^(\w+) (\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d{3}Z)$/gm;

/**
 * A file for each conversation holds ids and times, and no text. Served hooks and lone ones share it, and it never waits
 * for the store. If it cannot be used, an item may be shown twice, which is better than not at all.
 */
export function openShownItems(env: NodeJS.ProcessEnv, conversation: string): ShownItems {
  const folder = toShownFolder(resolveHome(env));
  const file = join(folder, sha256(conversation).slice(0, 32));
  return {
    read() {
      const lines = attempt(() => readFileSync(file, "utf8")) ?? "";
      return Object.fromEntries([...lines.matchAll(LINE)].map(([, id, time]) => [id, time]));
    },
    add(ids) {
      const lines = ids.map((id) => `${id} ${new Date().toISOString()}\n`);
      if (lines.length === 0) return;
      attempt(() => {
        mkdirSync(folder, { recursive: true, mode: 0o700 });
        appendFileSync(file, lines.join(""), { mode: 0o600 });
      });
    },
    clear: () =>
      attempt(() => {
        rmSync(file, { force: true });
        for (const name of readdirSync(folder))
          if (statSync(join(folder, name)).mtimeMs < Date.now() - KEPT_MS)
            rmSync(join(folder, name));
      }),
  };
}
