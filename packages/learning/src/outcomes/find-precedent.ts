import { FULL_GRANT } from "@keelson/core-contracts";
import type { Transaction } from "@keelson/database";
import { payloadOf } from "@keelson/event-store";
import { findMemoriesByMetadata, SYSTEM_CALLER } from "@keelson/memory";
import type { LearningDeps } from "../deps.js";
import { OutcomeSighted } from "../pipeline/events.js";
import { readStudiedRun } from "../studied-run.js";
import { areAlike, toVerifiedRun, type VerifiedRun } from "./verified-run.js";

/** How many earlier runs with the same approach are searched for a similar task. */
const LOOKED_BACK = 20;

/**
 * Finds the last other run with the same approach and a similar task, and the latest memory about
 * them in any status.
 */
export async function findPrecedent(deps: LearningDeps, tx: Transaction, latest: VerifiedRun) {
  const { run, approach, task } = latest;
  const filed = await findMemoriesByMetadata(
    deps.memory.joinTransaction(SYSTEM_CALLER, tx),
    run.project,
    { approach },
  );
  const known = filed.find(({ body }) => areAlike(`${body.metadata?.situation}`, task));

  const query = { stream: approach, order: "newest", limit: LOOKED_BACK } as const;
  const { items } = await deps.journal.query(tx, FULL_GRANT, query);
  for (const sighting of items.flatMap((event) => payloadOf(OutcomeSighted, event) ?? [])) {
    const earlier =
      sighting.run !== run.id &&
      toVerifiedRun(await readStudiedRun(deps.journal, tx, sighting.run));
    if (!earlier || !areAlike(task, earlier.task)) continue;
    // All that is left of a memory that has been redacted is its id.
    const erased =
      !known && !filed.some(({ id }) => id === sighting.memory) ? sighting.memory : undefined;
    return { earlier, known, erased };
  }
  return { known };
}
