import { FULL_GRANT } from "@keelson/core-contracts";
import type { Database } from "@keelson/database";
import {
  type EventDraft,
  erasuresOf,
  type Journal,
  type JournalEvent,
  payloadOf,
} from "@keelson/event-store/internal";
import { StepFinished } from "../events.js";
import { executionFault } from "../faults.js";
import type { AtFaultPoint } from "./fault-points.js";
import { envelopeOf, type Phase, phasesOf } from "./phases.js";
import type { Finished, Recorder, Run, Step } from "./step.js";

export interface StepRunnerDeps {
  readonly database: Database;
  readonly journal: Journal;
  readonly atFaultPoint?: AtFaultPoint;
}

export interface StepRunner {
  /** Appends to the run's stream, outside any step. */
  record(run: Run, event: Omit<EventDraft, "project" | "stream" | "actor">): Promise<JournalEvent>;
  /**
   * Intent, proposal, commit, result. The commit is durable before the step is performed, and a
   * step that has a result is never performed again: its result is returned instead.
   */
  step<Proposal, Result>(run: Run, step: Step<Proposal, Result>): Promise<Finished<Result>>;
}

/** `endsIfRedacted` is for a run that would otherwise act on blacked-out words, or write the old ones back. */
export function createStepRunner(deps: StepRunnerDeps & { endsIfRedacted?: boolean }): StepRunner {
  const { database, journal, atFaultPoint, endsIfRedacted } = deps;
  /** Returns what became of the last of the events. */
  async function append(...drafts: [EventDraft, ...EventDraft[]]) {
    return database.transaction(async (tx) => {
      const results = await journal.append(tx, drafts);
      // Asked while the append holds the stream's lock, so that a redaction cannot come between.
      const [{ stream, causeId }] = drafts;
      const [cause] = (await journal.find(tx, FULL_GRANT, causeId ? [causeId] : [])).values();
      if (cause && cause.payload === undefined) throw erased(stream);
      const erasures = { stream: erasuresOf(stream), limit: 1 };
      if (endsIfRedacted && (await journal.query(tx, FULL_GRANT, erasures)).items.length > 0)
        throw erased(stream);
      return results.reduce((_, last) => last);
    });
  }

  const record: StepRunner["record"] = async (run, event) =>
    (await append({ ...event, ...envelopeOf(run) })).event;

  async function step<Proposal, Result>(run: Run, step: Step<Proposal, Result>) {
    const phases = phasesOf(run, step);
    const past = await journal.find(database, FULL_GRANT, [
      phases.id("commit"),
      phases.id("result"),
    ]);
    const recorded = past.get(phases.id("result"));
    if (recorded) return finishedBy(recorded, step);

    const recorderAfter =
      (phase: Phase): Recorder =>
      (type, payload, labels) =>
        record(run, { type, payload, ...step.labels, ...labels, causeId: phases.id(phase) });

    // Judged even if committed before a crash: what was allowed then may not be now.
    if (step.refuse) {
      if (past.size > 0 && !step.idempotent) throw outcomeUnknown(run, step.key);
      await append(phases.intent, phases.proposal);
      atFaultPoint?.("step.proposed", step.key);
      const refusal = await step.refuse(recorderAfter("proposal"));
      atFaultPoint?.("step.judged", step.key);
      if (refusal) return finishedBy((await append(phases.result("refused", refusal))).event, step);
    }

    // The commit's identity makes it a claim: of two processes on one step, only one appends it.
    const commit = await append(phases.intent, phases.proposal, phases.commit);
    if (commit.outcome === "duplicate" && !step.idempotent) throw outcomeUnknown(run, step.key);
    atFaultPoint?.("step.committed", step.key);

    const outcome = await step.perform(recorderAfter("commit"));
    atFaultPoint?.("step.performed", step.key);
    const { event } = await append(phases.result("done", outcome));
    atFaultPoint?.("step.finished", step.key);
    return finishedBy(event, step);
  }

  return { record, step };
}

function finishedBy<Result>(event: JournalEvent, step: Step<unknown, Result>): Finished<Result> {
  const payload = payloadOf(StepFinished, event);
  if (!payload) throw erased(event.stream);
  return { outcome: payload.outcome, result: step.kind.result.parse(payload.result), event };
}

export const erased = (runId: string) =>
  executionFault("run_erased", `Run ${runId} has been redacted, so it cannot go on.`);

function outcomeUnknown(run: Run, key: string) {
  const message = `Step ${key} of ${run.id} was started but has no result. Check whether it took effect.`;
  return executionFault("outcome_unknown", message);
}
