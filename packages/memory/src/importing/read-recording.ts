import type { ToolCall } from "@keelson/core-contracts";
import { coreFault, Instant, parse } from "@keelson/core-contracts";
import { OpenAiCalls, OpenAiContent } from "@keelson/inference";
import { z } from "zod";
import { ChatRole } from "../model/messages.js";
import { dropIfInvalid, ForeignId, type JsonRecord } from "./format.js";

const RecordedRun = z.object({
  id: ForeignId,
  messages: z
    .array(
      z.object({
        role: ChatRole,
        content: OpenAiContent,
        tool_calls: OpenAiCalls,
        tool_call_id: z.string().nullish(),
      }),
    )
    .min(1),
  success: z.boolean().nullish(),
  time: dropIfInvalid(Instant),
});

/** What a message says: as text alone, and with all its blocks as they were recorded. */
interface RecordedContent {
  readonly text: string;
  readonly content: unknown;
}

/** One thing that happened in a recorded run. A call has a key that is unique in its run, which its id may not be. */
export type RecordedEntry =
  | ({ readonly kind: "user" | "system" } & RecordedContent)
  | ({ readonly kind: "reply"; readonly calls: ToolCall[] } & RecordedContent)
  | { readonly kind: "call"; readonly call: ToolCall; readonly key: string }
  | ({ readonly kind: "result"; readonly call: ToolCall; readonly key: string } & RecordedContent);

/** Parses one line of a runs file, and matches each result to its call. */
export function parseRecordedRun({ value, place }: JsonRecord) {
  const { id, messages, success, time } = parse(RecordedRun, value, place);
  // Read as text alone, such a run would seem to have made no call.
  const raw = (value as { messages: { function_call?: unknown; content?: unknown }[] }).messages;
  const foreign = raw.findIndex(
    ({ function_call, content }) =>
      function_call ||
      (Array.isArray(content) && content.some((part) => /^tool[_-](use|call)$/.test(part.type))),
  );
  if (foreign !== -1)
    throw coreFault(
      "invalid_input",
      `${place}: messages[${foreign}] has a call in another form. Give it as OpenAI's tool_calls.`,
    );
  const moments: RecordedEntry[] = [];
  const unanswered: { call: ToolCall; key: string }[] = [];

  for (const [index, { role, content: text, tool_calls, tool_call_id }] of messages.entries()) {
    const content = raw[index]?.content ?? "";
    if (role === "assistant") {
      const calls = tool_calls.map((call, n) => ({ ...call, id: call.id ?? `call_${index}_${n}` }));
      const made = calls.map(
        (call, n) => ({ kind: "call", call, key: `${index}.${n + 1}` }) as const,
      );
      moments.push({ kind: "reply", text, content, calls }, ...made);
      unanswered.push(...made);
    } else if (role === "tool") {
      const at = unanswered.findIndex(({ call }) => call.id === (tool_call_id || call.id));
      const [answered] = at === -1 ? [] : unanswered.splice(at, 1);
      if (!answered)
        throw coreFault(
          "invalid_input",
          `${place}: messages[${index}].tool_call_id must name an earlier, unanswered call.`,
        );
      moments.push({ ...answered, kind: "result", text, content });
    } else moments.push({ kind: role === "user" ? "user" : "system", text, content });
  }
  return { id, moments, time, success: success ?? undefined };
}
