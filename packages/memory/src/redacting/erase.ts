import { REDACTED } from "@keelson/artifact-store";
import { FULL_GRANT } from "@keelson/core-contracts";
import { type Erasure, eraseParts, type StorePart, type Transaction } from "@keelson/database";
import { findRuns } from "@keelson/runs";
import type { WriteContext } from "../deps.js";
import type { RecordSelection } from "./selection.js";

/*
 * Erasing whole records, for both `redactRecords` and `openMemory`. The latter loads no package
 * above this one, so their events and artifacts are read here by their stored names.
 */

/** The whole store, as erasure sees it. */
export interface ErasureHost {
  /** Every part, the journal's and the artifact store's first. */
  readonly parts: readonly StorePart[];
  /** Finds the selected records that need another package's index, such as apps' events. */
  findOtherIds(tx: Transaction, selection: RecordSelection): Promise<string[]>;
}

/** Finds what a selection covers besides memory's own records: runs, allowances, macros and events. */
export async function findRelatedIds(
  to: WriteContext,
  host: ErasureHost,
  selection: RecordSelection,
): Promise<string[]> {
  const runs = await findRuns(to.journal, to.tx, selection);
  return [
    ...(await host.findOtherIds(to.tx, selection)),
    ...runs,
    ...(await findEndUserEvents(to, ["checkpoint.allowance_given"], selection)),
    ...(await findUnsupportedMacros(to, new Set([...(selection.ids ?? []), ...runs]))),
  ];
}

/** Erases records from every part, and then the promotion candidates that repeat one of them. */
export async function eraseRecords(
  { tx, artifacts, caller }: WriteContext,
  { parts }: ErasureHost,
  erasure: Omit<Erasure, "actor">,
) {
  const actor = caller.entityId;
  const erased = await eraseParts(tx, parts, { ...erasure, actor });
  const ids: string[] = [];
  for await (const { id, body } of artifacts.list(tx, FULL_GRANT, {
    kind: "candidate",
    latest: true,
  }))
    for (const source of (body as { sources: string[] } | undefined)?.sources ?? [])
      if ((await artifacts.get(tx, FULL_GRANT, source))?.status === REDACTED) ids.push(id);
  const reason = "What it was made from has been redacted.";
  if (ids.length > 0) await eraseParts(tx, parts, { ids, actor, reason });
  return erased;
}

/** Finds the events of these types that belong to the selected end user. */
export async function findEndUserEvents(
  { journal, tx }: Pick<WriteContext, "journal" | "tx">,
  types: readonly string[],
  { endUser, project, conversation }: RecordSelection,
): Promise<string[]> {
  if (endUser === undefined) return [];
  const ids: string[] = [];
  for await (const event of journal.replay(tx, types)) {
    const filed = (event.payload ?? {}) as Pick<RecordSelection, "endUser" | "conversation">;
    const isOwn =
      filed.endUser === endUser && filed.conversation === (conversation ?? filed.conversation);
    if (isOwn && event.project === (project ?? event.project)) ids.push(event.id);
  }
  return ids;
}

/** As many examples as a macro needs to be mined. */
const MIN_EXAMPLES = 3;

interface MacroBody {
  readonly examples: string[];
  readonly steps: { with: Record<string, { from: string }> }[];
  readonly hints: unknown[];
  readonly plan: unknown[];
}

/** Finds the macros that hold text from runs, and would have too few examples without these runs. */
async function findUnsupportedMacros({ tx, artifacts, journal }: WriteContext, runs: Set<string>) {
  if (runs.size === 0) return [];
  const found = new Set<string>();
  for await (const macro of artifacts.list(tx, FULL_GRANT, { kind: "macro" })) {
    const body = macro.body as MacroBody | undefined;
    if (!body?.examples.some((run) => runs.has(run))) continue;
    const hasConstant = body.steps.some((step) =>
      Object.values(step.with).some(({ from }) => from === "constant"),
    );
    if (!hasConstant && body.hints.length + body.plan.length === 0) continue;

    let left = 0;
    for (const stream of body.examples.filter((run) => !runs.has(run)))
      if ((await journal.query(tx, FULL_GRANT, { stream, limit: 1 })).items[0]?.payload) left += 1;
    if (left < MIN_EXAMPLES) found.add(macro.id);
  }
  return found;
}
