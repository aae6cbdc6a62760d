import type { Sensitivity, ToolCall, ToolDescription } from "@keelson/core-contracts";

import type { Prepared } from "./embedder.js";
import type { Endpoint } from "./providers/attempt.js";
import type { Plan, Route } from "./routing/plan.js";

import type { Usage } from "./usage.js";

export type ChatMessage =
  | { readonly role: "system" | "user"; readonly text: string }
  | { readonly role: "assistant"; readonly text: string; readonly calls: readonly ToolCall[] }
  | { readonly role: "tool"; readonly text: string; readonly callId: string };

export interface ChatRequest {
  readonly messages: readonly ChatMessage[];
  readonly tools: readonly ToolDescription[];
  readonly signal?: AbortSignal;
  /** The JSON Schema that the reply's text should fit. Some servers hold the model to it. */
  readonly replySchema?: object;
  /** These three are for `routedEngine` to plan by. */
  readonly sensitivity?: Sensitivity;
  readonly tokensLeft?: number;
  readonly order?: readonly string[];
}

export interface ChatReply {
  readonly text: string;
  readonly calls: readonly ToolCall[];
  /** The reply hit a length limit or a filter, so none of its calls can be trusted to be whole. */
  readonly cutOff: boolean;
  readonly usage?: Usage;
  /** From `routedEngine`. */
  readonly plan?: Plan;
  readonly route?: string;
}

export interface ChatEngine extends Prepared, Pick<Route, "local" | "contextTokens" | "discover"> {
  /** Journaled with each run. */
  readonly name: string;
  complete(request: ChatRequest): Promise<ChatReply>;
}

/** A model on a server. */
export interface EngineOptions extends Endpoint, Pick<Route, "local" | "contextTokens"> {
  readonly model: string;
  /** For each reply. Anthropic wants a limit, and gets 8,192 by default. */
  readonly maxTokens?: number;
}

/** Gives an id, unique within the conversation, to each call that came without one or with another's. */
export const withIds = (
  { messages }: ChatRequest,
  calls: readonly (Omit<ToolCall, "id"> & { readonly id?: string })[],
): ToolCall[] => {
  const taken = new Set<string>();
  return calls.map(({ id, ...call }, index) => {
    const own = id && !taken.has(id) ? id : `call_${messages.length}_${index}`;
    taken.add(own);
    return { id: own, ...call };
  });
};
