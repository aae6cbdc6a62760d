import { applyRowChange, type RowChange, type TransactionOptions } from "@keelson/database";
import type { RunStores } from "../run.js";
import { appendToRuns } from "./step-runner.js";
import type { RunWrite } from "./write-queue.js";

/** Commits a write to a client's run together with those that are ready at the same moment. Each fails by itself. */
export type CommitGroup = (write: RunWrite, options?: TransactionOptions) => Promise<void>;

/** A group takes no more writes once it has this many events, so that it holds the store only briefly. */
const MAX_EVENTS = 500;

/** While a commit is under way, the next group gathers until it ends, but no longer than this. It may be waiting for a lock. */
const GATHER_MS = 25;

interface Member {
  readonly write: RunWrite;
  readonly options?: TransactionOptions;
  resolve(): void;
  reject(error: unknown): void;
}

/** Lets the requests that a server has under way share one transaction, one append and one flush to disk. */
export function createCommitGroup(stores: RunStores): CommitGroup {
  let open: { members: Member[]; events: number } | undefined;
  let underWay: Promise<void> | undefined;

  async function commit(members: readonly Member[]): Promise<void> {
    const writes = members.map(({ write }) => write);
    let isWriting = false;
    try {
      await stores.database.transaction(async (tx) => {
        isWriting = true;
        const batches = writes.map(({ drafts }) => drafts);
        await appendToRuns(stores, tx, batches, { firstStands: true });
        for (const change of joinInserts(writes.flatMap(({ changes = [] }) => changes)))
          await applyRowChange(tx, change);
        for (const { also } of writes) await also?.(tx);
        isWriting = false;
      }, members[0]?.options);
      for (const { resolve } of members) resolve();
    } catch (error) {
      // A commit that failed may yet have taken effect, so only what was surely rolled back is tried again.
      if (isWriting && members.length > 1) for (const one of members) void commit([one]);
      else for (const { reject } of members) reject(error);
    }
  }

  function startGroup() {
    const group = { members: [], events: 0 };
    setImmediate(async () => {
      if (underWay) await waitAtMost(GATHER_MS, underWay);
      if (open === group) open = undefined;
      const committing = commit(group.members);
      underWay = committing;
      await committing;
      if (underWay === committing) underWay = undefined;
    });
    return group;
  }

  return (write, options) =>
    new Promise((resolve, reject) => {
      const waitsAlike = open?.members[0]?.options?.waitMs === options?.waitMs;
      if (!open || !waitsAlike || open.events >= MAX_EVENTS) open = startGroup();
      open.members.push({ write, options, resolve, reject });
      open.events += write.drafts.length;
    });
}

const waitAtMost = (ms: number, ending: Promise<void>) =>
  new Promise<void>((resolve) => {
    const timer = setTimeout(resolve, ms);
    void ending.then(() => clearTimeout(timer)).then(resolve);
  });

/** Joins the inserts into each table that gets no other change, since each statement is a round trip. */
function joinInserts(changes: readonly RowChange[]): RowChange[] {
  const ordered = new Set(
    changes.flatMap((one) => ("insert" in one && !one.lock ? [] : one.table)),
  );
  const inserts = new Map<string, object[]>();
  return changes.flatMap((change) => {
    if (ordered.has(change.table) || !("insert" in change)) return change;
    const kind = `${change.table} ${Object.keys(change.insert[0] ?? {})}`;
    const earlier = inserts.get(kind);
    const insert = earlier ?? [];
    for (const row of change.insert) insert.push(row);
    inserts.set(kind, insert);
    return earlier ? [] : { table: change.table, insert };
  });
}
