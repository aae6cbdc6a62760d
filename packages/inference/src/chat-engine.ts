import type { Sensitivity, ToolCall, ToolDescription } from "@keelson/core-contracts";
import { z } from "zod";
import type { Prepared } from "./embedder.js";
import type { Endpoint } from "./providers/attempt.js";
import type { Plan, Route } from "./routing/plan.js";

export const Usage = z.object({ inputTokens: z.int(), outputTokens: z.int() });
export type Usage = z.infer<typeof Usage>;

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

/** An id for a call that came without one. It is unique within the conversation. */
export const callIdFor = ({ messages }: ChatRequest, index: number) =>
  `call_${messages.length}_${index}`;
