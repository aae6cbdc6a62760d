import { spawn } from "node:child_process";
import { once } from "node:events";
import { createRequire } from "node:module";
import { getErrorMessage } from "@keelson/core-contracts";
import { type Kysely, sql } from "kysely";
import { databaseFault } from "../faults.js";
import { type ClearingStep, serveClearing } from "./clear-pages.js";
import { retryWhileBusy } from "./connection.js";
import type { WriteLock } from "./write-lock.js";

/** Long enough for another process to finish an ordinary read. */
const READER_WAIT_MS = 1000;

/** From twice this many pages, the first byte of a link to another page could be taken for a b-tree page's type. */
const MAX_PAGES = 2 ** 24;

export interface ScrubbedFile {
  readonly path: string;
  readonly lock: WriteLock;
  readonly waitMs: number;
  /** A connection that nothing else uses, since every other one must be made to drop its cache. */
  readonly writer: Kysely<unknown>;
}

/**
 * Leaves no byte of a deleted row in the file or its log.
 *
 * `secure_delete` zeroes what a deletion frees. But when SQLite moves rows between pages, their old
 * bytes can stay in a page's unused middle. No SQL but `vacuum` reaches those, and that stops every
 * writer for as long as it copies the file. So another process zeroes them in place while writers
 * carry on in the log. They wait only while it goes over the pages that they have written meanwhile.
 */
export async function scrubFile({ path, lock, waitMs, writer }: ScrubbedFile): Promise<void> {
  const readPragma = async (name: string) =>
    Number(
      (await sql<Record<string, number>>`pragma ${sql.raw(name)}`.execute(writer)).rows[0]?.[name],
    );
  const readerWaitMs = Math.min(waitMs, READER_WAIT_MS);
  const clearing = startClearing(path);

  const freeze = (whileLocked?: (tx: Kysely<unknown>) => Promise<void>) =>
    retryWhileBusy(readerWaitMs, async () => {
      // Most of the log is copied before the lock is taken.
      await clearing.attempt("catchUp");
      await lock.hold(waitMs, (begun) =>
        writer.transaction().execute(async (tx) => {
          begun();
          await clearing.run("freeze");
          await whileLocked?.(tx);
        }),
      );
    });

  try {
    // The pointer maps of `auto_vacuum`, which Keelson never sets, could be taken for b-tree pages too.
    if ((await readPragma("auto_vacuum")) > 0 || (await readPragma("page_count")) > MAX_PAGES) {
      await sql`pragma temp_store = file`.execute(writer);
      await lock.hold(waitMs, () => sql`vacuum`.execute(writer));
    } else {
      const touch = sql.raw(`pragma user_version = ${await readPragma("user_version")}`);
      await freeze();
      await clearing.run("clear");
      await freeze(async (tx) => {
        await clearing.run("clear");
        // Any commit makes the other connections drop their cached pages, which they would write back as they were.
        await touch.execute(tx);
      });
    }
    await retryWhileBusy(readerWaitMs, () => lock.hold(waitMs, truncateLog));
  } finally {
    await clearing.stop();
  }

  // It counts as begun, so that this process's writers go on between attempts.
  async function truncateLog(begun: () => void) {
    begun();
    await clearing.run("truncateLog");
  }
}

/** It is a process of its own because closing the file in this one would drop SQLite's locks on it. */
function startClearing(path: string) {
  // A bundler may have moved any file but the driver's binary, so the driver is found from that.
  const binary = Object.keys(createRequire(path).cache).find((file) =>
    file.endsWith("better_sqlite3.node"),
  );
  const load = `require("node:module").createRequire(${JSON.stringify(binary)})`;
  const program = `(${serveClearing})(${load}, ${JSON.stringify(path)})`;
  const child = spawn(process.execPath, ["--input-type=commonjs", "-e", program], {
    stdio: ["ignore", "ignore", "pipe", "ipc"],
    windowsHide: true,
  });
  let failure = "";
  child.stderr?.on("data", (text) => {
    failure ||= /^\w*Error.*/m.exec(`${text}`)?.[0] ?? "";
  });
  const ended = once(child, "close").then(() => failure || "its process ended", getErrorMessage);

  async function attempt(step: ClearingStep): Promise<boolean> {
    const answered = new Promise<boolean>((resolve) => child.once("message", resolve));
    child.send?.(step, () => {});
    const answer = await Promise.race([answered, ended]);
    if (typeof answer === "boolean") return answer;
    throw databaseFault("database_unavailable", `${path} could not be cleared: ${answer}.`);
  }

  return {
    attempt,
    async run(step: ClearingStep) {
      if (await attempt(step)) return;
      throw databaseFault("database_busy", `${path} is in use, so it is not yet cleared.`);
    },
    async stop() {
      child.kill();
      await ended;
    },
  };
}
