import { type History, HoldOpened, type Party, ResultAdmitted } from "@keelson/checkpoint/internal";
import { allows, type Caller, type ToolCall } from "@keelson/core-contracts/internal";
import { erasuresOf, type JournalEvent, payloadOf } from "@keelson/event-store/internal";
import { RuntimeMessage, UserMessage } from "@keelson/memory/internal";
import { createLedger, type Ledger, type Policy, type Seen } from "@keelson/safety/internal";
import QuickLRU from "quick-lru";
import type { z } from "zod";
import { StepFinished, StepProposed } from "../events.js";
import { RecallStep } from "../loop/step-kinds.js";
import type { StepRunnerDeps } from "../steps/step-runner.js";
import { ToolStep } from "../steps/tool-records.js";
import type { Workflow } from "../workflows/definition/workflow.js";
import { WorkflowPinned, WorkflowStarted } from "../workflows/events.js";
import { seenInDefinition, seenInInputs } from "../workflows/seen.js";

export interface LedgerDeps extends StepRunnerDeps {
  /** The text that a run's recall pointed at. */
  readonly recalled: (
    caller: Caller,
    hits: z.infer<typeof RecallStep.result>["hits"],
  ) => Promise<Seen[]>;
}

/** How far one run has been read. */
interface Reading {
  readonly ledger: Ledger;
  readonly policy: Policy;
  readonly lastErasure: string | undefined;
  readonly calls: Map<string, ToolCall>;
  /** The commits whose results the model was not given. */
  readonly withheld: Set<string | null>;
  version: number;
  busy: Promise<unknown>;
}

const MAX_RUNS = 100;

/** Each run's ledger, from the journal, so that any process can judge its next call. Only what is new is read. */
export function runLedgers(deps: LedgerDeps): History["ledgerOf"] {
  const { database, journal } = deps;
  const readings = new QuickLRU<string, Reading>({ maxSize: MAX_RUNS });

  async function readOn(reading: Reading, { caller, project, run }: Party) {
    const scope = {
      sensitivity: caller.grant.sensitivity,
      projects: allows(caller.grant.projects, project) ? [project] : [],
    };
    for await (const event of journal.readStream(database, scope, run, {
      from: reading.version + 1,
    })) {
      for (const seen of await seenIn(deps, caller, reading, event)) reading.ledger.note(seen);
      reading.version = event.version;
    }
  }

  return async (party, policy) => {
    const { caller, project, run } = party;
    const key = JSON.stringify([run, project, caller.grant, caller.onBehalfOf]);
    const erasures = await journal.query(database, caller.grant, {
      stream: erasuresOf(run),
      order: "newest",
      limit: 1,
    });
    const lastErasure = erasures.items[0]?.id;

    let reading = readings.get(key);
    if (reading?.policy !== policy || reading.lastErasure !== lastErasure) {
      reading = {
        ledger: createLedger(policy),
        policy,
        lastErasure,
        calls: new Map(),
        withheld: new Set(),
        version: 0,
        busy: Promise.resolve(),
      };
      readings.set(key, reading);
    }
    const own = reading;
    own.busy = own.busy.catch(() => {}).then(() => readOn(own, party));
    await own.busy;
    return own.ledger;
  };
}

async function seenIn(
  { recalled }: LedgerDeps,
  caller: Caller,
  { calls, withheld }: Reading,
  event: JournalEvent,
): Promise<Seen[]> {
  const { id, origin } = event;
  const [user, system] = [payloadOf(UserMessage, event), payloadOf(RuntimeMessage, event)];
  const message = user ?? system;
  if (message) return [{ kind: user ? "user" : "system", text: message.text, origin, id }];

  const [pinned, started] = [payloadOf(WorkflowPinned, event), payloadOf(WorkflowStarted, event)];
  if (pinned)
    return seenInDefinition(pinned.definition as Workflow, origin).map((seen) => ({ ...seen, id }));
  if (started) return seenInInputs(started.inputs, origin).map((seen) => ({ ...seen, id }));

  // A client may have failed to keep it from the model. It vouches for nothing.
  const held = payloadOf(HoldOpened, event)?.held;
  if (held?.kind === "result")
    return [{ kind: "result", origin, id, tool: held.tool, text: held.text, isError: true }];

  const proposed = payloadOf(StepProposed, event);
  if (proposed?.kind === ToolStep.kind)
    calls.set(proposed.key, ToolStep.proposal.parse(proposed.proposal));
  if (payloadOf(ResultAdmitted, event)?.handle) withheld.add(event.causeId);

  const finished = payloadOf(StepFinished, event);
  if (finished?.outcome !== "done" || withheld.has(event.causeId)) return [];
  if (finished.kind === RecallStep.kind)
    return recalled(caller, RecallStep.result.parse(finished.result).hits);
  if (finished.kind !== ToolStep.kind) return [];

  const { text, more = [], isError } = ToolStep.result.parse(finished.result);
  const { name: tool = "a tool", arguments: args } = calls.get(finished.key) ?? {};
  return [text, ...more].map((part) => ({
    kind: "result",
    origin: "external",
    id,
    tool,
    arguments: args,
    text: part,
    isError,
  }));
}
