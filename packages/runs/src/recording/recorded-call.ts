import type { ToolCall } from "@keelson/core-contracts";
import { cutText, deriveId, parseJsonObject } from "@keelson/core-contracts";
import type { EventDraft } from "@keelson/event-store";
import { deriveEventId } from "@keelson/event-store";
import type { Labels, Surroundings } from "@keelson/safety";
import { MAX_KEPT_CHARACTERS, redactResult } from "@keelson/safety";
import type { Run } from "../run.js";
import { ToolStep } from "../step-kinds.js";
import { redactCall } from "./recorder.js";
import { draftPhases } from "./step.js";

/** A call that a client ran by itself, as its transcript has it. */
export interface RecordedCall {
  readonly call: ToolCall;
  readonly folder?: string;
  readonly result: { readonly text: string; readonly isError: boolean };
}

/** Masks a call and its result as those of a live run are. `where` leads to the project's files of secrets. */
export async function redactRecordedCall(
  { call, result }: RecordedCall,
  where: Surroundings,
): Promise<RecordedCall> {
  const text = await redactResult(parseJsonObject(call.arguments), result.text, where);
  return {
    call: await redactCall(call),
    result: { text: cutText(text, MAX_KEPT_CHARACTERS), isError: result.isError },
  };
}

/**
 * Drafts the proposal and the result of a masked call. It has no verdict or commit, since Keelson made none.
 * `identity` is its result's, and does not depend on the run, since a forked conversation repeats its parent's calls.
 */
export function draftRecordedCall(
  run: Run,
  { call, result, folder }: RecordedCall,
  { identity, ...step }: { identity: string; causeId: string; labels: Labels },
): [EventDraft, EventDraft] {
  const key = deriveId("call", identity);
  const phases = draftPhases(run, { kind: ToolStep, key, proposal: call, ...step });
  const proposed = `proposal for ${identity}`;
  return [
    {
      ...phases.proposal,
      payload: { key, kind: ToolStep.kind, proposal: call, folder },
      identity: proposed,
      causeId: step.causeId,
    },
    {
      ...phases.result("done", { result, labels: { origin: "external" } }),
      identity,
      causeId: deriveEventId(run.project, proposed),
    },
  ];
}
