import type { Transaction } from "@keelson/database";
import { draft, type JournalEvent } from "@keelson/event-store";
import { readPastRun } from "@keelson/execution/internal";
import {
  KEEPER,
  remember,
  type StoredMemory,
  type Witness,
  withdrawRun,
} from "@keelson/memory/internal";
import type { LearningDeps } from "../deps.js";
import { isJournaled, OutcomeSighted } from "../pipeline/events.js";
import { type Lesson, learnerFor, written } from "../pipeline/stages.js";
import { sourcesNow } from "../sources.js";
import { distil } from "./distil.js";
import { recollect } from "./recollect.js";
import { areAlike, repeats, type Situation, situationOf } from "./situation.js";

/**
 * Learns from a reported outcome, if the last similar run ended the same way. Returns undefined for
 * a report that has been handled or superseded.
 */
export async function learnFromOutcome(
  deps: LearningDeps,
  tx: Transaction,
  report: JournalEvent,
): Promise<Lesson | undefined> {
  const { project } = report;
  const identity = `sighting of ${report.id}`;
  const latest = situationOf(await readPastRun(deps.journal, tx, report.stream));
  // A later report on the same run overrules this one.
  if (latest?.outcome.event.id !== report.id || (await isJournaled(deps, tx, project, identity)))
    return undefined;

  const { run } = latest;
  const sources = sourcesNow(deps, tx);
  const doubt = await sources.doubtAbout(run);
  if (doubt) return { unlearned: doubt };
  if (!latest.task) return { unlearned: "nothing_to_say" };

  const { earlier, known: found, erased } = await recollect(deps, tx, latest);
  const known = found && (await corrected(deps, tx, found, latest));
  const isSound = earlier && !(await sources.doubtAbout(earlier.run));
  const lesson: Lesson = erased
    ? { unlearned: "overruled" }
    : await weigh(deps, tx, latest, isSound ? earlier : undefined, known);
  const memory = ("receipt" in lesson && lesson.receipt.id) || known?.id || erased;
  const envelope = {
    project,
    stream: latest.approach,
    identity,
    actor: KEEPER.entityId,
    causeId: report.id,
  };
  await deps.journal.append(tx, [
    draft(
      OutcomeSighted,
      { run: run.id, memory },
      { ...envelope, origin: "agent", sensitivity: run.sensitivity },
    ),
  ]);
  return lesson;
}

/**
 * If a run is reported again with the opposite outcome, withdraws it as a witness of the memory.
 */
async function corrected(
  { memory }: LearningDeps,
  tx: Transaction,
  known: StoredMemory,
  { run, outcome }: Situation,
) {
  const { status, body } = known;
  const holds =
    ["active", "candidate"].includes(status) && (body.validUntil ?? Infinity) > outcome.event.time;
  const isReversed =
    (body.type === "lesson") === outcome.isSuccess &&
    body.witnesses.some((one) => one.run === run.id);
  return holds && isReversed ? withdrawRun(memory.within(KEEPER, tx), known, run.id) : known;
}

async function weigh(
  { memory }: LearningDeps,
  tx: Transaction,
  latest: Situation,
  earlier: Situation | undefined,
  known: StoredMemory | undefined,
): Promise<Lesson> {
  const { project, endUser, workflow } = latest.run;
  // A memory that someone has forgotten, rejected or reworded stays as they left it.
  const isLeftAlone =
    known &&
    ["active", "candidate", "stale"].includes(known.status) &&
    known.body.witnesses[0]?.run;
  if (known && !isLeftAlone) return { unlearned: "overruled" };
  if (!earlier || !repeats(latest, earlier)) return { unlearned: "seen_once" };

  const { origin, ...distilled } = distil(latest, earlier);
  const standing = known?.status === "stale" ? undefined : known;
  const isBorneOut = standing?.body.type === distilled.type && isOfCause(standing, latest);
  const isPlain = latest.tools.length < 2 || (workflow !== undefined && !workflow.plan);
  if (latest.outcome.isSuccess && isPlain && !standing) return { unlearned: "nothing_to_say" };

  const to = memory.within(learnerFor(origin, endUser), tx);
  const witnesses = [earlier, latest].map(witnessOf);
  if (isBorneOut) {
    const { sensitivity, body } = standing;
    return written(
      remember(to, { project, text: body.text, type: body.type, sensitivity }, { witnesses }),
    );
  }
  // A memory with an outsider's words in it never replaces one without. Both are kept.
  const isWeaker = origin === "external" && standing?.origin !== "external";
  const replaces = standing?.status === "active" && !isWeaker ? standing : undefined;
  const reason = "Learned from two verified runs.";
  return written(
    remember(
      to,
      { project, ...distilled },
      { witnesses, runs: [earlier.run.id, latest.run.id], replaces, reason },
    ),
  );
}

/** A lesson that names a cause is confirmed only by a failure with that cause. */
function isOfCause({ body }: StoredMemory, { evidence, error }: Situation): boolean {
  const cause = body.metadata?.cause;
  return (
    cause === undefined || [evidence, error?.text ?? ""].some((text) => areAlike(`${cause}`, text))
  );
}

const witnessOf = ({ run, outcome, origin }: Situation): Witness => ({
  actor: run.actor,
  origin,
  at: outcome.event.time,
  run: run.id,
  skills: run.skills.map(({ id, version }) => ({ id, version })),
});
