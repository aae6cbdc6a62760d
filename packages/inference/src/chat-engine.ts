import type { Sensitivity, ToolCall, ToolDescription } from "@keelson/core-contracts";

import type { Preparable } from "./embedder.js";
import type { Endpoint } from "./providers/send-once.js";
import type { Route, RoutePlan } from "./routing/plan.js";

import type { Usage } from "./usage.js";

/** One message of a conversation. A `tool` message is the result of the call with that `callId`. */
export type ChatMessage =
  | { readonly role: "system" | "user"; readonly text: string }
  | { readonly role: "assistant"; readonly text: string; readonly calls: readonly ToolCall[] }
  | { readonly role: "tool"; readonly text: string; readonly callId: string };

/** A conversation so far, and the tools that the model may call next. */
export interface ChatRequest {
  readonly messages: readonly ChatMessage[];
  readonly tools: readonly ToolDescription[];
  readonly signal?: AbortSignal;
  /** The JSON Schema that the reply's text should fit. Some servers hold the model to it. */
  readonly replySchema?: object;
  /**
   * `routedEngine` chooses a route by this, `tokensLeft` and `order`. Other engines ignore them.
   */
  readonly sensitivity?: Sensitivity;
  readonly tokensLeft?: number;
  readonly order?: readonly string[];
}

/** A model's turn: its text, and the tool calls that it proposes. */
export interface ChatReply {
  readonly text: string;
  readonly calls: readonly ToolCall[];
  /** The reply hit a length limit or a filter, so none of its calls can be trusted to be whole. */
  readonly cutOff: boolean;
  readonly usage?: Usage;
  /**
   * `routedEngine` sets this to the routes that it considered, `route` to the one that replied, and
   * `model` to that engine's name.
   */
  readonly plan?: RoutePlan;
  readonly route?: string;
  readonly model?: string;
}

/** The port for a chat model. An engine of your own needs only `name` and `complete`. */
export interface ChatEngine
  extends Preparable,
    Pick<Route, "local" | "contextTokens" | "discover"> {
  /** Journaled with each run. */
  readonly name: string;
  complete(request: ChatRequest): Promise<ChatReply>;
}

/** The options of an engine whose model is on a server. */
export interface EngineOptions extends Endpoint, Pick<Route, "local" | "contextTokens"> {
  readonly model: string;
  /** The most tokens in one reply. Anthropic requires a limit, and gets 8,192 by default. */
  readonly maxTokens?: number;
}

/** Gives an id, unique within the conversation, to each call whose id is missing or repeated. */
export const assignCallIds = (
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
