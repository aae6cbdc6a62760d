import {
  type Caller,
  type CheckedCall,
  type EventType,
  messageOf,
  type ToolArguments,
  type ToolCall,
} from "@keelson/core-contracts";
import { admit, judge, type Policy, type Verdict } from "@keelson/safety";
import type { z } from "zod";
import { CallJudged, ResultAdmitted } from "./events.js";

/** Asks a person about a held call. Never back it with a model. */
export type Approve = (held: {
  readonly caller: Caller;
  readonly tool: string;
  readonly arguments: ToolArguments;
  readonly verdict: Extract<Verdict, { verdict: "ask" }>;
  readonly signal?: AbortSignal;
}) => Promise<boolean>;

export interface CheckpointDeps {
  readonly policy: Policy;
  readonly tools: { check(call: ToolCall): CheckedCall };
  /** Without it, a call that needs a person is held and does not run. */
  readonly approve?: Approve;
}

/** Who is calling, and where the decision is written down. */
export interface CallContext {
  readonly caller: Caller;
  readonly signal?: AbortSignal;
  /** A decision that cannot be recorded is not returned. */
  record<Schema extends z.ZodType>(
    type: EventType<Schema>,
    payload: z.input<Schema>,
  ): Promise<unknown>;
}

export interface Checkpoint {
  /** Whether any call of this tool could be allowed, and so whether to tell a model of it. */
  mayOffer(caller: Caller, tool: string): boolean;
  judge(context: CallContext, call: ToolCall): Promise<Verdict>;
  /** Returns the text that the model may read. */
  admit(context: CallContext, call: ToolCall, result: string): Promise<string>;
}

export function createCheckpoint({ policy, tools, approve }: CheckpointDeps): Checkpoint {
  async function decide({ caller, signal }: CallContext, call: ToolCall): Promise<Verdict> {
    const checked = tools.check(call);
    if (checked.kind === "unknown_tool") return { verdict: "deny", reason: checked.kind };

    // A forbidden call is reported as forbidden, not as something that better arguments would fix.
    const verdict = judge(policy, caller.grant, call);
    if (verdict.verdict === "deny") return verdict;
    if (checked.kind === "invalid_arguments") {
      return { verdict: "deny", reason: checked.kind, detail: checked.detail };
    }
    if (verdict.verdict === "allow" || !approve) return verdict;

    const held = { caller, tool: call.name, arguments: checked.arguments, verdict, signal };
    const isApproved = (await approve(held)) === true;
    // Nobody answered: the question was withdrawn.
    if (signal?.aborted) return verdict;
    return isApproved
      ? { verdict: "allow", reason: "person_approved", rule: verdict.rule }
      : { verdict: "deny", reason: "person_declined", rule: verdict.rule };
  }

  return {
    mayOffer: (caller, name) => judge(policy, caller.grant, { name }).verdict !== "deny",

    async judge(context, call) {
      const verdict = await decide(context, call).catch((error): Verdict => {
        return { verdict: "deny", reason: "checkpoint_error", detail: messageOf(error) };
      });
      await context.record(CallJudged, { callId: call.id, tool: call.name, verdict });
      return verdict;
    },

    async admit(context, call, result) {
      const { text, ...admitted } = await admit(policy, call.name, result);
      await context.record(ResultAdmitted, { callId: call.id, ...admitted });
      return text;
    },
  };
}
