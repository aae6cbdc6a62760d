import { eraseParts } from "@keelson/database";
import type { ReadContext } from "../deps.js";
import { announceErasure } from "./announce-erasure.js";
import { applyMasks } from "./apply-masks.js";
import { createAttributor, isRun } from "./attribution.js";
import { type Choice, isWholeProject, loadInBatches } from "./choose.js";
import { chooseArrivals } from "./choose-arrivals.js";
import { listCopiedPhrases } from "./copies.js";
import { findDerivedMemories } from "./derived-memories.js";
import {
  changeInSteps,
  type ErasureHost,
  eraseInSteps,
  eraseRecords,
  eraseRepeats,
} from "./erase.js";
import { type PacedContext, paceReads } from "./pacing.js";
import {
  type Covered,
  createMaskPlanner,
  type MaskPlanner,
  type MaskRequest,
} from "./plan-masks.js";
import { type Pass, planPass, toCovered } from "./plan-pass.js";

/**
 * A redaction as plain JSON. It has the words that are being removed, since their copies could not
 * be found once their sources are gone. So delete it before the store is scrubbed.
 */
export interface RedactionTask extends MaskRequest, Covered {
  readonly reason: string;
  readonly actor: string;
  readonly startedAt: number;
}

interface Redacting {
  readonly task: RedactionTask;
  /** The chosen records, as they were before any was erased. */
  readonly choice: Choice;
  readonly planner: MaskPlanner;
}

/** A pass, and where the journal stood before its reading began. */
interface PlacedPass {
  readonly pass: Pass;
  readonly position: readonly number[];
}

/** Someone who goes on writing cannot keep a redaction from ending. What they write by then comes after it. */
export const MAX_PASSES = 5;

/** Makes a pass's changes, and then those for whatever was written meanwhile, until there is nothing more. */
export async function carryOut(
  from: PacedContext,
  host: ErasureHost,
  redacting: Redacting,
  first: PlacedPass,
): Promise<void> {
  const { task } = redacting;
  if (task.text === undefined && !host.flushesEverySpool)
    await announceErasure(from, task, task.startedAt);
  const masked = new Set<string>();
  let { pass, position } = first;
  for (let passes = 1; ; passes += 1) {
    await applyPass(from, host, task, pass);
    if (passes === MAX_PASSES) return;
    for (const id of pass.plan.masked.keys()) masked.add(id);
    ({ pass, position } = await planAgain(from, host, redacting, { after: position, masked }));
    if (pass.isEmpty) return;
  }
}

/** Finishes a redaction that was interrupted. What has been done is not done again. */
export async function resumeRedaction(
  context: ReadContext,
  host: ErasureHost,
  task: RedactionTask,
): Promise<void> {
  const from = paceReads(context);
  const attributor = await createAttributor(from);
  const records = await loadInBatches(from, task.ids);
  const others = task.ids.filter(isRun).map((id) => ({ id, kind: "run" as const }));
  const planner = createMaskPlanner(from, attributor, task);
  await planner.cover(task);
  const choice = { ...task, records: [...records.values()], others, attributor };
  const redacting = { task, choice, planner };
  await carryOut(from, host, redacting, await planAgain(from, host, redacting, { ids: task.ids }));
}

interface Again {
  readonly after?: readonly number[];
  readonly ids?: readonly string[];
  /** The records that have lost words. Whether they rest on others can no longer be told from their text. */
  readonly masked?: ReadonlySet<string>;
}

async function planAgain(
  from: PacedContext,
  host: ErasureHost,
  { task, choice, planner }: Redacting,
  { after, ids = [], masked }: Again,
): Promise<PlacedPass> {
  await host.flush?.();
  const position = await from.journal.position(from.reader);
  let covered: Covered | undefined;
  if (task.text === undefined && !isWholeProject(task)) {
    const { arrived, hasMemories } = await chooseArrivals(from, choice, planner, after);
    const all = {
      ...choice,
      records: [...choice.records, ...arrived.records],
      others: [...choice.others, ...arrived.others],
    };
    const derived = (hasMemories ? await findDerivedMemories(from, all) : []).filter(
      ({ id, createdAt }) => createdAt >= task.startedAt && !masked?.has(id),
    );
    const linked = (await host.findLinkedIds?.(from.reader, task.selection.ids ?? [])) ?? [];
    const merged = linked.flatMap((id) =>
      task.ids.includes(id) ? [] : { id, kind: "other" as const },
    );
    covered = toCovered(
      { ...arrived, others: [...arrived.others, ...merged] },
      derived,
      await listCopiedPhrases(from, arrived, derived),
    );
    await planner.cover(covered);
  }
  const pass = await planPass(planner, task, { ids: [...ids, ...(covered?.ids ?? [])], after });
  return { pass, position };
}

/** Erasing goes first, so that recall stops spreading the words. */
async function applyPass(
  from: PacedContext,
  host: ErasureHost,
  task: RedactionTask,
  { plan, erased, damaged }: Pass,
) {
  const { project, reason, actor } = task;
  await changeInSteps(from, damaged.slice(0, 1), (to) => eraseRecords(to, host, damaged, reason));
  await eraseInSteps(from, host, erased, reason);
  if (project !== undefined && task.text === undefined && isWholeProject(task)) {
    // Its events and artifacts have gone by their ids.
    const done = [from.journal.part.name, from.artifacts.part.name];
    const rest = host.parts.filter(({ name }) => !done.includes(name));
    await from.database.transaction((tx) =>
      eraseParts(tx, rest, { ids: [], projects: [project], reason, actor }),
    );
  }
  await applyMasks(from, host, plan, reason);
  await eraseRepeats(from, host, erased, reason);
}
