import {
  readArguments,
  type ToolCall,
  type ToolDescription,
  type ToolResult,
  withExactNumbers,
} from "@keelson/core-contracts/internal";
import { redactValue, type Verdict } from "@keelson/safety/internal";
import { admitResent } from "./admitting/admit-resent.js";
import { type AdmittedOutput, admitResult } from "./admitting/admit-result.js";
import { performCall } from "./admitting/perform-call.js";
import { type Reusable, reusable } from "./admitting/reuse.js";
import type { CallContext } from "./context.js";
import type { CheckpointDeps } from "./deps.js";
import type { Held, Hold } from "./holding/hold.js";
import { holdsOn, openHold } from "./holding/hold-call.js";
import { redeem } from "./holding/redeem.js";
import { createMemoryStore } from "./in-memory/memory-store.js";
import { offer } from "./judging/definitions.js";
import { type Judgement, judgeCall } from "./judging/judge-call.js";
import { isObserving } from "./judging/observing.js";

/** What every entrance passes. It decides, and leaves writing the run down to the entrance. */
export interface Checkpoint {
  readonly deps: CheckpointDeps;
  isObserving(context: CallContext): boolean;
  /** The registry's tools that could be allowed, as they were approved. */
  offer(context: CallContext): Promise<ToolDescription[]>;
  /** A failure to judge is a denial. */
  judge(context: CallContext, call: ToolCall): Promise<Judgement>;
  perform(
    context: CallContext,
    call: ToolCall,
    execute: () => Promise<ToolResult>,
  ): Promise<AdmittedOutput>;
  admitResent(
    context: CallContext,
    call: ToolCall,
    output: ToolResult,
    handleOf: () => string,
  ): Promise<AdmittedOutput>;
  reusable(context: CallContext, question: unknown, seconds: number): Promise<Reusable>;
  redeem(context: CallContext, id: string): ReturnType<typeof redeem>;
  /** The verdict that a call would get. Nothing is held, used up, counted or pinned, so it permits nothing. */
  predict(context: CallContext, call: ToolCall): Promise<Verdict>;
  /** Puts something other than a call to a person, unless a hold has that id already. */
  ask(context: CallContext, id: string, held: Held): Promise<Hold>;
  /** For a call that someone else ran. */
  admit(context: CallContext, call: ToolCall, output: ToolResult): Promise<AdmittedOutput>;
}

export function createCheckpoint(deps: CheckpointDeps): Checkpoint {
  return {
    deps,
    isObserving: (context) => isObserving(deps.policy(), context),
    offer: (context) => offer(deps, context, isObserving(deps.policy(), context)),
    judge: (context, call) => judgeCall(deps, context, call),
    perform: (context, call, execute) => performCall(deps, context, call, execute),

    admitResent: (...given) => admitResent(deps, ...given),
    reusable: (...given) => reusable(deps, ...given),
    redeem: (context, id) => redeem(deps, context, id),

    async predict(context, call) {
      const store = { ...createMemoryStore(deps.now), allowances: deps.store.allowances };
      return (await judgeCall({ ...deps, store, approve: undefined }, context, call)).verdict;
    },

    async ask(context, id, held) {
      const { value } = await redactValue(held);
      return (
        (await deps.store.holds.find(id)) ??
        openHold(deps, context, value, { id, status: "waiting" })
      );
    },

    async admit(context, call, output) {
      // If it was held, its user has let it through in the client's own prompt.
      const checked = readArguments(withExactNumbers(call));
      const { holds } = await holdsOn(
        deps,
        context,
        call,
        checked.kind === "valid" ? checked.arguments : {},
      );
      for (const hold of holds.filter(({ status }) => status === "waiting")) {
        await deps.store.holds.move(hold, {
          from: "waiting",
          to: "used",
          actor: context.caller.entityId,
        });
      }
      return admitResult(deps, context, call, output);
    },
  };
}
