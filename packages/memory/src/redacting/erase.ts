import { REDACTED } from "@keelson/artifact-store";
import { FULL_GRANT } from "@keelson/core-contracts";
import { eraseParts, type Reader, type StorePart, writeInSteps } from "@keelson/database";
import { draftKeptUsage } from "@keelson/runs";
import { createWriteContext, type ReadContext, type WriteContext } from "../deps.js";
import { lockRecords } from "../reviewing/changeable.js";
import { isRun } from "./attribution.js";
import type { PacedContext } from "./pacing.js";

/*
 * Erasing whole records, for both redaction and `openMemory`. The latter loads no package
 * above this one, so their events and artifacts are read here by their stored names.
 */

/** The whole store, as erasure sees it. */
export interface ErasureHost {
  /** Every part, the journal's and the artifact store's first. */
  readonly parts: readonly StorePart[];
  /** Writes whatever the host has put off, so that a further pass finds it. */
  flush?(): Promise<void>;
  /** No other spool can have anything for the store, so an erasure need leave no notice. */
  readonly flushesEverySpool?: boolean;
  /** Finds what has to go with these ids, such as the other identities of an entity. */
  findLinkedIds?(reader: Reader, ids: readonly string[]): Promise<string[]>;
}

/** Erases records from every part. Their usage stays. */
export async function eraseRecords(
  to: WriteContext,
  { parts }: ErasureHost,
  ids: readonly string[],
  reason: string,
) {
  const { tx, journal, caller } = to;
  const erasure = { ids, reason, actor: caller.entityId };
  const usage = await draftKeptUsage(journal, tx, erasure);
  await eraseParts(tx, parts, erasure);
  await journal.append(tx, usage);
}

/** A stream is erased in one step with this many of its events. Later ones go before it. */
const EVENTS_WITH_STREAM = 8;

/**
 * Erases any number of records in short transactions. Runs go last, and their starts last of all,
 * since whatever belongs to a run is found by its start.
 */
export async function eraseInSteps(
  from: PacedContext,
  host: ErasureHost,
  ids: readonly string[],
  reason: string,
): Promise<void> {
  for (const id of ids) if (id.startsWith("src_")) await trimLongSource(from, id);
  for (const some of [ids.filter((id) => !isRun(id)), ids.filter(isRun)]) {
    const streams = some.filter((id) => !id.startsWith("evt_"));
    const tails = await from.journal.listTails(from.reader, streams, EVENTS_WITH_STREAM);
    await changeInSteps(from, [...tails, ...some], (to, batch) =>
      eraseRecords(to, host, batch, reason),
    );
  }
}

/** A source of no more characters than this is erased in one step with its passages. */
const SHORT_SOURCE = 20_000;

/** Takes a long source's passages out of the index in steps, but for the first, by which it is still found. */
async function trimLongSource({ database, reader, index }: ReadContext, id: string) {
  if (((await index.findLast(reader, id))?.end ?? 0) > SHORT_SOURCE)
    await writeInSteps(database, (tx, size) => index.trim(tx, id, size));
}

/** Erases the macros and the promotion candidates that repeat these erased records. */
export async function eraseRepeats(
  from: PacedContext,
  host: ErasureHost,
  erased: readonly string[],
  reason: string,
): Promise<void> {
  const macros = await findUnsupportedMacros(from, new Set(erased.filter(isRun)));
  await eraseInSteps(from, host, macros, reason);
  const candidates = await findOrphanedCandidates(from);
  await eraseInSteps(from, host, candidates, "What it was made from has been redacted.");
}

/** Passes the ids to `change` a batch at a time, each in a transaction of its own. */
export async function changeInSteps(
  from: ReadContext,
  ids: readonly string[],
  change: (to: WriteContext, batch: readonly string[]) => Promise<void>,
): Promise<void> {
  let done = 0;
  if (ids.length === 0) return;
  await writeInSteps(from.database, async (tx, size) => {
    const to = createWriteContext(from, from.caller, tx);
    // Two processes can be finishing the same redaction.
    await tx.lock("erasure");
    const batch = ids.slice(done, done + size);
    await lockRecords(to, batch);
    await change(to, batch);
    done += size;
    return done < ids.length;
  });
}

async function findOrphanedCandidates({ artifacts, reader }: ReadContext): Promise<string[]> {
  const ids = new Set<string>();
  const candidates = artifacts.list(reader, FULL_GRANT, { kind: "candidate", latest: true });
  for await (const { id, body } of candidates)
    for (const source of (body as { sources: string[] } | undefined)?.sources ?? [])
      if ((await artifacts.get(reader, FULL_GRANT, source))?.status === REDACTED) ids.add(id);
  return [...ids];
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
async function findUnsupportedMacros(
  { reader, artifacts, journal }: ReadContext,
  runs: Set<string>,
) {
  if (runs.size === 0) return [];
  const found = new Set<string>();
  for await (const macro of artifacts.list(reader, FULL_GRANT, { kind: "macro" })) {
    const body = macro.body as MacroBody | undefined;
    if (!body?.examples.some((run) => runs.has(run))) continue;
    const hasConstant = body.steps.some((step) =>
      Object.values(step.with).some(({ from }) => from === "constant"),
    );
    if (!hasConstant && body.hints.length + body.plan.length === 0) continue;

    let left = 0;
    for (const stream of body.examples.filter((run) => !runs.has(run)))
      if ((await journal.query(reader, FULL_GRANT, { stream, limit: 1 })).items[0]?.payload)
        left += 1;
    if (left < MIN_EXAMPLES) found.add(macro.id);
  }
  return [...found];
}
