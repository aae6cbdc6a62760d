import { FULL_GRANT } from "@keelson/core-contracts";
import type { Transaction } from "@keelson/database";
import type { Appended, AppendOptions, EventDraft, JournalEvent } from "@keelson/event-store";
import { deriveErasureStream, payloadOf } from "@keelson/event-store";
import { StepFinished } from "../events.js";
import { createErasedFault, runFault } from "../faults.js";
import type { Run, RunStores } from "../run.js";
import { toEnvelope } from "../run.js";
import type { AtFaultPoint } from "./fault-points.js";
import type { FinishedStep, RecordInStep, Step } from "./step.js";
import { draftPhases, toPhaseId } from "./step.js";

/** What `createStepRunner` needs. */
export interface StepRunnerDeps extends RunStores {
  readonly atFaultPoint?: AtFaultPoint;
  /**
   * Ends a run once any of its text is redacted, so that it neither acts on masked words nor writes
   * the old ones back.
   */
  readonly endsIfRedacted?: boolean;
}

/** Journals each step of a run before it takes effect. */
export interface StepRunner {
  /** Appends to the run's stream, outside any step. */
  record(run: Run, event: Omit<EventDraft, "project" | "stream" | "actor">): Promise<JournalEvent>;
  /**
   * Intent, proposal, commit, result. The commit is durable before the step is performed, and a
   * step that has a result is never performed again: its result is returned instead.
   */
  step<Proposal, Result>(run: Run, step: Step<Proposal, Result>): Promise<FinishedStep<Result>>;
}

/** Appends a batch to each run, and throws `run_erased` if the event that the first of a batch follows from has been erased. */
export async function appendToRuns(
  { journal, endsIfRedacted }: StepRunnerDeps,
  tx: Transaction,
  batches: readonly (readonly EventDraft[])[],
  options?: AppendOptions,
): Promise<Appended[]> {
  const appended = await journal.append(tx, batches.flat(), options);
  // Asked while the append holds the streams' locks, so that a redaction cannot come between.
  const firsts = batches.flatMap((drafts) => drafts[0] ?? []);
  const causeIds = firsts.flatMap(({ causeId }) => causeId ?? []);
  const causes = await journal.find(tx, FULL_GRANT, causeIds);
  for (const { stream, causeId = "" } of firsts) {
    const cause = causes.get(causeId);
    if (cause && cause.payload === undefined) throw createErasedFault(stream);
    if (!endsIfRedacted) continue;
    const erasures = { stream: deriveErasureStream(stream), limit: 1 };
    if ((await journal.query(tx, FULL_GRANT, erasures)).items.length > 0)
      throw createErasedFault(stream);
  }
  return appended;
}

/** Builds a runner that journals steps, so that a run which resumes after a crash repeats no effect. */
export function createStepRunner(deps: StepRunnerDeps): StepRunner {
  const { database, journal, atFaultPoint } = deps;

  /** Commits the events, and returns what became of the last. */
  const append = async (...drafts: EventDraft[]) =>
    (await database.transaction((tx) => appendToRuns(deps, tx, [drafts]))).reduce(
      (_, last) => last,
    );

  const record: StepRunner["record"] = async (run, event) =>
    (await append({ ...event, ...toEnvelope(run) })).event;

  async function step<Proposal, Result>(run: Run, step: Step<Proposal, Result>) {
    const { key } = step;
    const phases = draftPhases(run, step);
    const [commitId, resultId] = [toPhaseId(run, key, "commit"), toPhaseId(run, key, "result")];
    const past = await journal.find(database, FULL_GRANT, [commitId, resultId]);
    const recorded = past.get(resultId);
    if (recorded) return readFinished(recorded, step);

    const recordAfter =
      (causeId: string): RecordInStep =>
      (type, payload, labels) =>
        record(run, { type, payload, ...step.labels, ...labels, causeId });

    // Judged even if committed before a crash: what was allowed then may not be now.
    if (step.refuse) {
      if (past.size > 0 && !step.idempotent) throw createUnknownOutcomeFault(run, key);
      await append(phases.intent, phases.proposal);
      atFaultPoint?.("step.proposed", key);
      const refusal = await step.refuse(recordAfter(toPhaseId(run, key, "proposal")));
      atFaultPoint?.("step.judged", key);
      if (refusal)
        return readFinished((await append(phases.result("refused", refusal))).event, step);
    }

    // The commit's identity makes it a claim: of two processes on one step, only one appends it.
    const commit = await append(phases.intent, phases.proposal, phases.commit);
    if (commit.outcome === "duplicate" && !step.idempotent)
      throw createUnknownOutcomeFault(run, key);
    atFaultPoint?.("step.committed", key);

    const output = await step.perform(recordAfter(commitId));
    atFaultPoint?.("step.performed", key);
    const { event } = await append(phases.result("done", output));
    atFaultPoint?.("step.finished", key);
    return readFinished(event, step);
  }

  return { record, step };
}

function readFinished<Result>(
  event: JournalEvent,
  step: Step<unknown, Result>,
): FinishedStep<Result> {
  const payload = payloadOf(StepFinished, event);
  if (!payload) throw createErasedFault(event.stream);
  return { outcome: payload.outcome, result: step.kind.result.parse(payload.result), event };
}

function createUnknownOutcomeFault(run: Run, key: string) {
  const message = `Step ${key} of ${run.id} was started but has no result. Check whether it took effect.`;
  return runFault("outcome_unknown", message);
}
