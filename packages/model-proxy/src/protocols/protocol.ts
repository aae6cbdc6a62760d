import type { ToolCall } from "@keelson/core-contracts";
import { check, coreFault } from "@keelson/core-contracts";
import type { Usage } from "@keelson/inference";
import { inferenceFault, type Json, writeJson } from "@keelson/inference";
import { isForeignBlock } from "@keelson/safety";
import type { z } from "zod";

/** One message of a request's history, whatever role its protocol dresses it in. `content` is text, or a list of blocks. */
export type Turn =
  | { readonly kind: "user" | "system"; readonly content: unknown }
  | { readonly kind: "assistant"; readonly content: unknown; readonly calls: readonly ToolCall[] }
  | {
      readonly kind: "result";
      readonly callId: string;
      readonly value: unknown;
      readonly isError: boolean;
      /** Changes it in the request. Any result can be replaced with text. */
      replace(value: unknown): void;
    };

/** A whole reply, before the client has seen any of its calls. */
export interface Proposal {
  readonly id?: string;
  readonly text: string;
  readonly calls: readonly ToolCall[];
  /** It hit a limit or a filter, so no call can be trusted to be whole. */
  readonly cutOff: boolean;
  readonly usage?: Usage;
  /** The blocks with what the provider's own tools fetched on the way to it. */
  readonly hosted?: readonly unknown[];
}

export interface Reviewed {
  /** For each call, itself as it is to go out, or nothing. */
  readonly calls: readonly (ToolCall | undefined)[];
  /** Text to add, where no call is left. */
  readonly notice?: string;
  /** Fields to add to the reply's last object. */
  readonly extra?: Json;
}
export type Review = (proposal: Proposal) => Promise<Reviewed>;

/** A server-sent event. */
export interface Sent {
  readonly event?: string;
  readonly id?: string;
  readonly data: string;
}

/** What differs between providers' APIs. Whatever it does not know passes through. */
export interface Protocol {
  readonly name: "chat" | "responses" | "messages";
  readonly path: string;
  /** Refuses a request that could not be governed. */
  readTurns(request: Json): Turn[];
  /** After the user's last words, so that all before them stays a cached prefix. */
  addContext(request: Json, text: string): void;
  /** The reply that the provider is to go on from, and how to tell it of calls that the client never got. */
  readonly continuing?: {
    /** The one that names it, for an error. */
    readonly field: string;
    /** Whether a later request can go on from the reply to this one. */
    isKept(request: Json): boolean;
    from(request: Json): string | undefined;
    /** Also names the reply as the provider knows it. */
    resume(
      request: Json,
      replyId: string,
      answers: readonly { call: ToolCall; text: string }[],
    ): void;
  };
  /** The fields that the provider is to get otherwise than the client sent them. */
  readonly changesTo?: (request: Json) => Json;
  whole(reply: Json, review: Review): Promise<Json>;
  /** Text goes out as it comes. Calls wait for the stream's closing event, so one that breaks releases none. */
  stream(events: AsyncIterable<Sent>, review: Review, request: Json): AsyncIterable<Sent>;
  /** A reply that is only these calls, and the same as a stream. */
  replyWith(
    calls: readonly ToolCall[],
    request: Json,
    reply: { id: string; created: number },
  ): { whole: Json; events: Sent[] };
  streamError(code: string, message: string): Sent;
}

export const sent = (data: Json): Sent => ({
  event: typeof data.type === "string" ? data.type : undefined,
  data: writeJson(data),
});

/** The provider's own object, once it is known to have this shape. Parsing would reorder its fields. */
export function shaped<Schema extends z.ZodType>(schema: Schema, value: unknown): z.input<Schema> {
  const checked = check(schema, value);
  if (checked.ok) return value as z.input<Schema>;
  throw unreadable(checked.message);
}

export const unreadable = (why: string) =>
  inferenceFault("model_reply_invalid", `The provider's reply cannot be read: ${why}`);

export const cutShort = () =>
  inferenceFault("model_reply_invalid", "The provider's stream ended before its closing event.");

/** Any other role may be some server's word for a result, which must neither go unadmitted nor vouch. */
export function speakerOf(role: string): "user" | "system" {
  if (role === "user") return role;
  if (role === "system" || role === "developer") return "system";
  throw coreFault(
    "invalid_input",
    `A message with the role ${role.slice(0, 40)} cannot be judged. Send a result as the API's own tool result.`,
  );
}

/** Text, or the text parts of a list. */
export function textOf(content: unknown): string {
  if (!Array.isArray(content)) return typeof content === "string" ? content : "";
  return content
    .flatMap((part) =>
      /^(input_|output_)?text$/.test(part?.type) && typeof part.text === "string" ? part.text : [],
    )
    .join("\n");
}

/** What a reply's blocks hold besides the model's own words and calls. Of a text block, that is its citations. */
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

export const toolsIn = ({ tools }: Json): (Json | null)[] => (Array.isArray(tools) ? tools : []);

/** A call that takes free text is judged as one with the single argument `input`. */
export const freeText = (input: unknown) => JSON.stringify({ input: input ?? "" });
