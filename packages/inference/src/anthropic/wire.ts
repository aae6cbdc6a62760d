import type { ToolCall } from "@keelson/core-contracts";
import { z } from "zod";
import { writeJson } from "../json.js";
import { readAnthropicUsage } from "./usage.js";

/* A reply of Anthropic's Messages, as both the engine and the model proxy read it. */

const text = z.string().optional();

/** A content block in Anthropic's Messages. */
export const AnthropicBlock = z.looseObject({
  type: z.string(),
  id: text,
  name: text,
  text,
  tool_use_id: text,
  toolset_name: z.string().nullish(),
});
export type AnthropicBlock = z.input<typeof AnthropicBlock>;

/** A whole reply in Anthropic's Messages. */
export const AnthropicReply = z.looseObject({
  id: text,
  content: z.array(AnthropicBlock),
  stop_reason: z.string().nullish(),
  usage: z.looseObject({}).nullish(),
});
type AnthropicReply = z.input<typeof AnthropicReply>;

/** `json` is the block's input as a stream gave it. A member of a toolset is named `TOOLSET.NAME`. */
export const readAnthropicCall = (
  { id = "", name = "", toolset_name, input }: AnthropicBlock,
  json = "",
): ToolCall => ({
  id,
  name: toolset_name ? `${toolset_name}.${name}` : name,
  arguments: json || writeJson(input ?? {}),
});

/** Whether a reply with this `stop_reason` may end in the middle of a call. */
export const isAnthropicCutOff = (reason?: string | null) =>
  !["tool_use", "end_turn", "stop_sequence", "pause_turn"].includes(reason ?? "");

/** Reads a reply's text, calls and usage. */
export function readAnthropicReply({ id, content, stop_reason, usage }: AnthropicReply) {
  return {
    id,
    text: content.flatMap((block) => (block.type === "text" ? (block.text ?? []) : [])).join("\n"),
    calls: content
      .filter(({ type }) => type === "tool_use")
      .map((block) => readAnthropicCall(block)),
    cutOff: isAnthropicCutOff(stop_reason),
    usage: readAnthropicUsage(usage),
  };
}
