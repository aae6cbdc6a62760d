import { REDACTED } from "@keelson/artifact-store";
import { FULL_GRANT } from "@keelson/core-contracts";
import { type Erasure, eraseParts, type StorePart, type Transaction } from "@keelson/database";
import { draftKeptUsage } from "@keelson/runs";
import type { WriteContext } from "../deps.js";

/*
 * Erasing whole records, for both `redactRecords` and `openMemory`. The latter loads no package
 * above this one, so their events and artifacts are read here by their stored names.
 */

/** The whole store, as erasure sees it. */
export interface ErasureHost {
  /** Every part, the journal's and the artifact store's first. */
  readonly parts: readonly StorePart[];
  /** Finds what has to go with these ids, such as the other identities of an entity. */
  findLinkedIds?(tx: Transaction, ids: readonly string[]): Promise<string[]>;
}

/** Erases records from every part, with the macros and the promotion candidates that repeat them. Their usage stays. */
export async function eraseRecords(
  to: WriteContext,
  { parts }: ErasureHost,
  erasure: Omit<Erasure, "actor">,
) {
  const { tx, journal, artifacts, caller } = to;
  const actor = caller.entityId;
  const macros = await findUnsupportedMacros(to, new Set(erasure.ids));
  const usage = await draftKeptUsage(journal, tx, { ...erasure, actor });
  const erased = await eraseParts(tx, parts, {
    ...erasure,
    ids: [...erasure.ids, ...macros],
    actor,
  });
  await journal.append(tx, usage);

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
