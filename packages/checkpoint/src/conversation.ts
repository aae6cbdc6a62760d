import type { Origin, ToolCall, ToolDescription, ToolResult } from "@keelson/core-contracts";
import { coreFault } from "@keelson/core-contracts/internal";
import { markedParts } from "@keelson/safety/internal";
import type { AdmittedOutput } from "./admitting/admit-result.js";
import type { Checkpoint } from "./checkpoint.js";
import type { CallContext } from "./context.js";
import type { Judgement } from "./judging/judge-call.js";

export interface Heard {
  readonly kind: "user" | "system";
  readonly text: string;
  readonly origin: Origin;
}

/** Where a conversation is written down, and so what its later calls are judged by. */
export interface Transcript {
  /** Before anything else is written. */
  begin?(): Promise<void>;
  heard(message: Heard): Promise<void>;
  judged(call: ToolCall, judgement: Judgement): Promise<void>;
  answered(call: ToolCall, output: AdmittedOutput): Promise<void>;
}

/** One conversation that someone else's agent loop drives. Nothing is returned that could not be written down. */
export interface Conversation {
  readonly context: CallContext;
  isObserving(): boolean;
  offer(): Promise<ToolDescription[]>;
  /** Its origin is the strongest that the caller may give such a message, but for what is marked `<external>`. */
  hear(kind: Heard["kind"], text: string): Promise<void>;
  judge(call: ToolCall): Promise<Judgement>;
  admit(call: ToolCall, output: ToolResult): Promise<AdmittedOutput>;
  /** Judges, runs and admits. There is no `output` if it did not run. */
  call(
    call: ToolCall,
    execute: () => Promise<ToolResult>,
  ): Promise<Judgement & { output?: AdmittedOutput }>;
}

export function createConversation(
  checkpoint: Checkpoint,
  context: CallContext,
  transcript: Transcript,
): Conversation {
  async function judge(call: ToolCall) {
    if (typeof call?.arguments !== "string")
      throw coreFault(
        "invalid_input",
        "A call's arguments must be JSON text, as a model gives them.",
      );
    await transcript.begin?.();
    const judgement = await checkpoint.judge(context, call);
    await transcript.judged(call, judgement);
    return judgement;
  }
  async function noted(call: ToolCall, output: AdmittedOutput) {
    await transcript.answered(call, output);
    return output;
  }

  return {
    context,
    judge,
    isObserving: () => checkpoint.isObserving(context),
    offer: () => checkpoint.offer(context),
    async hear(kind, text) {
      await transcript.begin?.();
      for (const part of markedParts(text, context.caller.speaksAs[kind]))
        await transcript.heard({ kind, ...part });
    },
    async admit(call, output) {
      await transcript.begin?.();
      return noted(call, await checkpoint.admit(context, call, output));
    },
    async call(call, execute) {
      const judgement = await judge(call);
      if (!judgement.proceeds) return judgement;
      return {
        ...judgement,
        output: await noted(
          call,
          await checkpoint.perform(context, call, async () => asResult(await execute())),
        ),
      };
    },
  };
}

function asResult(given: ToolResult): ToolResult {
  if (typeof given === "object" && given !== null && "value" in given) return given;
  throw coreFault(
    "invalid_input",
    "The call ran, but what runs it must return { value, isError }.",
  );
}
