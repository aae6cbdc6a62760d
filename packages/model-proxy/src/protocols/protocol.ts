import type { ToolCall } from "@keelson/core-contracts";
import { coreFault } from "@keelson/core-contracts";
import type { Usage } from "@keelson/inference";
import { inferenceFault, type Json, readJson, writeJson } from "@keelson/inference";
import { isForeignBlock } from "@keelson/safety";

/** One message or result in a request's history, in any protocol. `content` is text, or a list of blocks. */
export type WireTurn =
  | { readonly kind: "user" | "system"; readonly content: unknown; readonly speaker?: string }
  | {
      readonly kind: "assistant";
      readonly content: unknown;
      readonly calls: readonly ToolCall[];
      /** The last item of it that the client only refers to. */
      readonly itemId?: string;
    }
  | {
      readonly kind: "result";
      readonly callId: string;
      readonly value: unknown;
      readonly isError: boolean;
      /** Replaces the result in the request's body. Any result can be replaced with text. */
      replace(value: unknown): void;
    };

/** A whole reply, before the client has seen any of its calls. */
export interface ProposedReply {
  readonly id?: string;
  /** The id of its last message, by which a client of Responses may refer to it instead of resending it. */
  readonly itemId?: string;
  readonly text: string;
  readonly calls: readonly ToolCall[];
  /** The reply hit a limit or a filter, so any of its calls may be incomplete. */
  readonly cutOff: boolean;
  readonly usage?: Usage;
  /** The model, as the reply names it. */
  readonly model?: unknown;
  /** The blocks that hold what the provider's own tools, such as its web search, fetched for this reply. */
  readonly hosted?: readonly unknown[];
}

export interface ReviewOutcome {
  /** For each proposed call, the form in which to send it, or undefined to remove it. */
  readonly calls: readonly (ToolCall | undefined)[];
  /** Text to add to the reply, if every call was removed. */
  readonly notice?: string;
  /** Fields to add to the reply's last object. */
  readonly extra?: Json;
}
export type ReplyReviewer = (proposal: ProposedReply) => Promise<ReviewOutcome>;

/** Keeps count of a stream as it arrives, since one that ends early is paid for too. */
export interface StreamMeter {
  /** Takes the provider's latest counts, which cover all that came before. */
  report(usage: Usage | undefined): void;
  /** Takes each piece of text, reasoning or arguments that the model writes. */
  count(written: unknown): void;
  /** Takes each event that moves the reply on, as one that only keeps the connection open does not. */
  advance(): void;
}

/** A server-sent event. */
export interface ServerSentEvent {
  readonly event?: string;
  readonly id?: string;
  readonly data: string;
  /** The data, if an earlier reader has parsed it. A closing event may repeat a whole reply. */
  readonly json?: Json;
}

export const readEventData = ({ json, data }: ServerSentEvent) => json ?? readJson(data);

/** Reads and rewrites one provider API. Fields that it does not know pass through. */
export interface Protocol {
  readonly name: "chat" | "responses" | "messages";
  readonly path: string;
  /** Reads a request's history. Throws for a request that the checkpoint could not govern. */
  readTurns(request: Json): WireTurn[];
  /** Adds text after the user's last message, so that the provider's prompt cache still matches all before it. */
  addContext(request: Json, text: string): void;
  /** For an API in which the provider stores the conversation, and a request names the reply to continue from. */
  readonly continuing?: {
    /** The request's field that names the reply, for error messages. */
    readonly field: string;
    /** Whether a later request can go on from the reply to this one. */
    isKept(request: Json): boolean;
    readReplyId(request: Json): string | undefined;
    /** Points the request at the provider's id for the reply, and answers the calls that the client never got. */
    resume(
      request: Json,
      replyId: string,
      answers: readonly { call: ToolCall; text: string }[],
    ): void;
  };
  /** The request's fields to replace before it is sent to the provider. */
  readonly buildOverrides?: (request: Json) => Json;
  filterReply(reply: Json, review: ReplyReviewer): Promise<Json>;
  /** Passes text on as it arrives. Calls wait for the closing event, so a stream that breaks releases none. */
  filterStream(
    events: AsyncIterable<ServerSentEvent>,
    review: ReplyReviewer,
    request: Json,
    meter?: StreamMeter,
  ): AsyncIterable<ServerSentEvent>;
  /** Builds a reply that holds only these calls, both whole and as a stream. */
  buildReply(
    calls: readonly ToolCall[],
    request: Json,
    reply: { id: string; created: number },
  ): { whole: Json; events: ServerSentEvent[] };
  buildErrorEvent(code: string, message: string): ServerSentEvent;
}

export const toEvent = (data: Json): ServerSentEvent => ({
  event: typeof data.type === "string" ? data.type : undefined,
  data: writeJson(data),
});

export const createUnreadableFault = (why: string) =>
  inferenceFault("model_reply_invalid", `The provider's reply cannot be read: ${why}`);

export const createTruncatedFault = () =>
  inferenceFault("model_reply_invalid", "The provider's stream ended before its closing event.");

/** Refuses any other role. A server may use it for a tool's result, which must be admitted and must not vouch. */
export function parseSpeakerRole(role: string): "user" | "system" {
  if (role === "user") return role;
  if (role === "system" || role === "developer") return "system";
  throw coreFault(
    "invalid_input",
    `A message with the role ${role.slice(0, 40)} cannot be judged. Send a result as the API's own tool result.`,
  );
}

/** Text, or the text parts of a list. */
export function extractText(content: unknown): string {
  if (!Array.isArray(content)) return typeof content === "string" ? content : "";
  return content
    .flatMap((part) =>
      /^(input_|output_)?text$/.test(part?.type) && typeof part.text === "string" ? part.text : [],
    )
    .join("\n");
}

/** Lists what a reply's blocks hold besides the model's own words and calls, such as search results and citations. */
export function listHosted(blocks: unknown): unknown[] | undefined {
  const hosted = (Array.isArray(blocks) ? blocks : [])
    .filter(isForeignBlock)
    .map((block) =>
      typeof block.text === "string"
        ? { type: "citations", cited: block.citations ?? block.annotations }
        : block,
    );
  return hosted.length > 0 ? hosted : undefined;
}

export const listTools = ({ tools }: Json): (Json | null)[] => (Array.isArray(tools) ? tools : []);

/** A call that takes free text is judged as one with the single argument `input`. */
export const toFreeTextArguments = (input: unknown) => JSON.stringify({ input: input ?? "" });
