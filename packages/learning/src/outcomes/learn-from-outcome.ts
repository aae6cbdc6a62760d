import type { Transaction } from "@keelson/database";
import { draft, type JournalEvent } from "@keelson/event-store";
import {
  buildLearnerCaller,
  catchRefusal,
  remember,
  type StoredMemory,
  SYSTEM_CALLER,
  type Witness,
  withdrawRun,
} from "@keelson/memory";
import type { LearningDeps } from "../deps.js";
import { isJournaled, OutcomeSighted } from "../pipeline/events.js";
import type { Lesson } from "../pipeline/lesson.js";
import { createSourceChecker } from "../sources.js";
import { readStudiedRun } from "../studied-run.js";
import { distilMemory } from "./distil.js";
import { findPrecedent } from "./find-precedent.js";
import { areAlike, hasSameOutcome, toVerifiedRun, type VerifiedRun } from "./verified-run.js";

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
  const latest = toVerifiedRun(await readStudiedRun(deps.journal, tx, report.stream));
  // A later report on the same run overrules this one.
  if (latest?.outcome.event.id !== report.id || (await isJournaled(deps, tx, project, identity)))
    return undefined;

  const { run } = latest;
  const sources = createSourceChecker(deps, tx);
  const doubt = await sources.findDoubt(run);
  if (doubt) return { unlearned: doubt };
  if (!latest.task) return { unlearned: "nothing_to_say" };

  const { earlier, known: found, erased } = await findPrecedent(deps, tx, latest);
  const known = found && (await withdrawReversedRun(deps, tx, found, latest));
  const isSound = earlier && !(await sources.findDoubt(earlier.run));
  const lesson: Lesson = erased
    ? { unlearned: "overruled" }
    : await writeLesson(deps, tx, latest, isSound ? earlier : undefined, known);
  const memory = ("receipt" in lesson && lesson.receipt.id) || known?.id || erased;
  const envelope = {
    project,
    stream: latest.approach,
    identity,
    actor: SYSTEM_CALLER.entityId,
    causeId: report.id,
    origin: "agent",
    sensitivity: run.sensitivity,
  } as const;
  await deps.journal.append(tx, [draft(OutcomeSighted, { run: run.id, memory }, envelope)]);
  return lesson;
}

/** If a run is reported again with the opposite outcome, withdraws it as a witness of the memory. */
async function withdrawReversedRun(
  { memory }: LearningDeps,
  tx: Transaction,
  known: StoredMemory,
  { run, outcome }: VerifiedRun,
) {
  const { status, body } = known;
  const holds =
    ["active", "candidate"].includes(status) && (body.validUntil ?? Infinity) > outcome.event.time;
  const isReversed =
    (body.type === "lesson") === outcome.isSuccess &&
    body.witnesses.some((one) => one.run === run.id);
  return holds && isReversed
    ? withdrawRun(memory.joinTransaction(SYSTEM_CALLER, tx), known, run.id)
    : known;
}

async function writeLesson(
  { memory }: LearningDeps,
  tx: Transaction,
  latest: VerifiedRun,
  earlier: VerifiedRun | undefined,
  known: StoredMemory | undefined,
): Promise<Lesson> {
  const { project, endUser, workflow } = latest.run;
  // A memory that someone has forgotten, rejected or reworded stays as they left it.
  const isLeftAlone =
    known &&
    ["active", "candidate", "stale"].includes(known.status) &&
    known.body.witnesses[0]?.run;
  if (known && !isLeftAlone) return { unlearned: "overruled" };
  if (!earlier || !hasSameOutcome(latest, earlier)) return { unlearned: "seen_once" };

  const { origin, ...distilled } = distilMemory(latest, earlier);
  const current = known?.status === "stale" ? undefined : known;
  const isBorneOut = current?.body.type === distilled.type && hasSameCause(current, latest);
  const isPlain = latest.tools.length < 2 || (workflow !== undefined && !workflow.plan);
  if (latest.outcome.isSuccess && isPlain && !current) return { unlearned: "nothing_to_say" };

  const to = memory.joinTransaction(buildLearnerCaller(origin, endUser), tx);
  const witnesses = [earlier, latest].map(toWitness);
  if (isBorneOut) {
    const { sensitivity, body } = current;
    return catchRefusal(
      remember(to, { project, text: body.text, type: body.type, sensitivity }, { witnesses }),
    );
  }
  // A memory with an outsider's words in it never replaces one without. Both are kept.
  const isWeaker = origin === "external" && current?.origin !== "external";
  const replaces = current?.status === "active" && !isWeaker ? current : undefined;
  const reason = "Learned from two verified runs.";
  const runs = [earlier.run.id, latest.run.id];
  return catchRefusal(
    remember(to, { project, ...distilled }, { witnesses, runs, replaces, reason }),
  );
}

/** A lesson that names a cause is confirmed only by a failure with that cause. */
function hasSameCause({ body }: StoredMemory, { evidence, error }: VerifiedRun): boolean {
  const cause = body.metadata?.cause;
  return (
    cause === undefined || [evidence, error?.text ?? ""].some((text) => areAlike(`${cause}`, text))
  );
}

const toWitness = ({ run, outcome, origin }: VerifiedRun): Witness => ({
  actor: run.actor,
  origin,
  at: outcome.event.time,
  run: run.id,
  skills: run.skills.map(({ id, version }) => ({ id, version })),
});
