import { FULL_GRANT, stableId } from "@keelson/core-contracts";
import type { Transaction } from "@keelson/database";
import { draft, type JournalEvent, payloadOf } from "@keelson/event-store";
import { readPastRun } from "@keelson/execution";
import { KEEPER, loadMemories, remember, type StoredMemory, type Witness } from "@keelson/memory";
import type { LearningDeps } from "../deps.js";
import { isJournaled, OutcomeSighted } from "../pipeline/events.js";
import { type Lesson, learnerFor, written } from "../pipeline/stages.js";
import { type Sources, sourcesNow } from "../sources.js";
import { distil } from "./distil.js";
import { areAlike, repeats, type Situation, situationOf } from "./situation.js";

/** How many earlier runs with the same tools and verifier are looked through for one with a like task. */
const LOOKED_BACK = 20;

/** An outcome teaches only if the last run in its situation ended the same way. There is no answer for one that has been dealt with. */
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

  const { run, tools, outcome } = latest;
  const sources = sourcesNow(deps, tx);
  const doubt = await sources.doubtAbout(run);
  if (doubt) return { unlearned: doubt };
  if (!latest.task) return { unlearned: "nothing_to_say" };

  const stream = stableId(
    "sit",
    project,
    JSON.stringify([tools.toSorted(), outcome.verifier, run.endUser]),
  );
  const { earlier, known } = await lastAlike(deps, tx, sources, stream, latest);
  const lesson = await weigh(deps, tx, latest, earlier, known);
  const memory = ("receipt" in lesson && lesson.receipt.id) || known?.id;
  const envelope = { project, stream, identity, actor: KEEPER.entityId, causeId: report.id };
  await deps.journal.append(tx, [
    draft(
      OutcomeSighted,
      { run: run.id, memory },
      { ...envelope, origin: "agent", sensitivity: run.sensitivity },
    ),
  ]);
  return lesson;
}

async function lastAlike(
  deps: LearningDeps,
  tx: Transaction,
  sources: Sources,
  stream: string,
  latest: Situation,
) {
  const { items } = await deps.journal.query(tx, FULL_GRANT, {
    stream,
    order: "newest",
    limit: LOOKED_BACK,
  });
  for (const { run, memory } of items.flatMap((event) => payloadOf(OutcomeSighted, event) ?? [])) {
    const earlier =
      run === latest.run.id ? undefined : situationOf(await readPastRun(deps.journal, tx, run));
    if (!earlier || !areAlike(latest.task, earlier.task)) continue;
    const [known] = await loadMemories(deps.memory.within(KEEPER, tx), memory ? [memory] : []);
    // Tasks that are each like the last can drift away from the first.
    const isApt = known && areAlike(`${known.body.metadata?.situation}`, latest.task);
    return {
      earlier: (await sources.doubtAbout(earlier.run)) ? undefined : earlier,
      known: isApt ? known : undefined,
    };
  }
  return {};
}

async function weigh(
  { memory }: LearningDeps,
  tx: Transaction,
  latest: Situation,
  earlier: Situation | undefined,
  known: StoredMemory | undefined,
): Promise<Lesson> {
  const { project, endUser, workflow } = latest.run;
  // What someone has forgotten, rejected or put in their own words stays as they left it.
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
  const replaces = standing?.status === "active" ? standing : undefined;
  const reason = "Learned from two verified runs.";
  return written(
    remember(
      to,
      { project, ...distilled },
      { witnesses, runs: [earlier.run.id, latest.run.id], replaces, reason },
    ),
  );
}

/** A lesson that tells of a cause is borne out only by a failure that has it. */
function isOfCause({ body }: StoredMemory, { evidence, error }: Situation): boolean {
  const cause = body.metadata?.cause;
  return (
    cause === undefined || [evidence, error?.text ?? ""].some((text) => areAlike(`${cause}`, text))
  );
}

const witnessOf = ({ run, outcome, origin }: Situation): Witness => ({
  ...{ actor: run.actor, origin, at: outcome.event.time, run: run.id },
  skills: run.skills.map(({ id, version }) => ({ id, version })),
});
