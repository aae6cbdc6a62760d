import type { Origin, Sensitivity, ToolCall, ToolResult } from "@keelson/core-contracts";
import type { Admission } from "./admitting/admit.js";
import type { Verdict } from "./judging/verdict.js";
import { listObjections } from "./judging/verdict.js";
import type { MessagePart } from "./labelling/label-message.js";

/* What the checkpoint decides, and the port through which a conversation is written down. */

/** What the checkpoint decided about a call. */
export interface Judgement {
  readonly verdict: Verdict;
  /** Whether to run the call. In observe-only mode, it runs whatever the verdict. */
  readonly proceeds: boolean;
  /** The id of the hold by which a person answers the call, or did. */
  readonly hold?: string;
  /** Unless the call is allowed: what happened and what to do, for the model and its user. */
  readonly message?: string;
  /** What kept the call from being judged, if it will pass, as a restarting database or a busy machine does. */
  readonly outage?: Error;
}

/** A result after admission. `value` is what the model may have: the result in its own shape, or a notice in its place. */
export interface AdmittedOutput extends ToolResult {
  readonly admission: Admission;
  /** The text in `value`, part by part, with no credential in it. */
  readonly texts: string[];
  /** Set if the result is withheld: the id by which to release it and read it. */
  readonly handle?: string;
  /** The text of a withheld result. A client may fail to keep it from the model, so it still counts as read. */
  readonly withheld?: string;
  /** An earlier call's result stood in for it, and the tool did not run. */
  readonly reused?: boolean;
}

/** The origin and sensitivity of a text, or of everything that a model has read. */
export interface Labels {
  readonly origin: Origin;
  readonly sensitivity: Sensitivity;
}

/** Where a message or a call stands in its run. The transcript fills in whatever is left out. */
export interface RunPosition {
  /** Unique in the run for a call, and in the project for a message. Recording the same key twice stores nothing more. */
  readonly key?: string;
  /** The event that led to it. */
  readonly causeId?: string;
  readonly labels?: Labels;
  /** The call is a step that is journaled already, so only its verdict and its admission are to be added. */
  readonly isInStep?: boolean;
  /** The name that a user's message came with. It gives no authority, and is kept so that their words can be erased. */
  readonly speaker?: string;
}

/** Where a conversation is written down. */
export interface Transcript {
  readonly run: { readonly id: string };
  recordMessage(parts: readonly MessagePart[], position?: RunPosition): Promise<void>;
  recordJudgement(call: ToolCall, judgement: Judgement, position?: RunPosition): Promise<void>;
  recordResult(call: ToolCall, output: AdmittedOutput, position?: RunPosition): Promise<void>;
  /** Writes whatever is waiting, so that something else can follow it in the run. */
  commit(): Promise<void>;
}

/** The most characters of a message or a result that are kept. A journal's record has room for that in any script. */
export const MAX_KEPT_CHARACTERS = 2_500_000;

/** The verdict without the texts that it quotes. Only that is stored, so that redacting a text leaves no piece of it. */
export function removeQuotes(verdict: Verdict): Verdict {
  const [first, ...others] = listObjections(verdict).map((objection) => {
    if (!objection.source) return objection;
    const { quote: _, earlier, ...source } = objection.source;
    return {
      ...objection,
      source: { ...source, earlier: earlier && { ...earlier, quote: undefined } },
    };
  });
  if (!first) return verdict;
  return others.length > 0 ? { ...first, others } : first;
}
