import type { ToolCall, ToolDescription } from "@keelson/core-contracts";

export type ChatMessage =
  | { readonly role: "system" | "user"; readonly text: string }
  | { readonly role: "assistant"; readonly text: string; readonly calls: readonly ToolCall[] }
  | { readonly role: "tool"; readonly text: string; readonly callId: string };

export interface ChatRequest {
  readonly messages: readonly ChatMessage[];
  readonly tools: readonly ToolDescription[];
  readonly signal?: AbortSignal;
}

export interface ChatReply {
  readonly text: string;
  readonly calls: readonly ToolCall[];
  /** The reply hit a length limit or a filter, so none of its calls can be trusted to be whole. */
  readonly cutOff: boolean;
  readonly usage?: { readonly inputTokens: number; readonly outputTokens: number };
}

export interface ChatEngine {
  /** Journaled with each run. */
  readonly name: string;
  complete(request: ChatRequest): Promise<ChatReply>;
}

/** An id for a call that came without one. It is unique within the conversation. */
export const callIdFor = ({ messages }: ChatRequest, index: number) =>
  `call_${messages.length}_${index}`;
