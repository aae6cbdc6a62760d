import { Instant, type ToolCall } from "@keelson/core-contracts";
import { readContent } from "@keelson/safety";
import { z } from "zod";
import { dropIfInvalid, ForeignId } from "../format.js";
import type { Moment } from "../sessions/moment.js";

const Block = z.discriminatedUnion("type", [
  z.object({
    type: z.literal("tool_use"),
    id: ForeignId,
    name: z.string().min(1),
    input: z.unknown().optional(),
  }),
  z.object({
    type: z.literal("tool_result"),
    tool_use_id: ForeignId,
    content: z.unknown().optional(),
    is_error: dropIfInvalid(z.boolean()),
  }),
]);

const Line = z.object({
  uuid: ForeignId,
  timestamp: dropIfInvalid(Instant),
  cwd: dropIfInvalid(z.string()),
  message: z.object({ content: z.array(dropIfInvalid(Block)) }),
});

/** How Claude Code answers a call that was malformed, or that its user turned down. */
const NEVER_RAN = /^(<tool_use_error>|The user doesn't want to )/;

/**
 * Reads a transcript's lines in order, a subagent's too, and gives each call once its result comes.
 * It gives undefined for a line that has neither.
 */
export function createCallReader(): (line: object) => Moment[] | undefined {
  const open = new Map<
    string,
    { id: string; call: ToolCall; calledAt?: number; folder?: string }
  >();

  return (given) => {
    const line = Line.safeParse(given).data;
    const blocks = line?.message.content.flatMap((block) => block ?? []) ?? [];
    if (!line || blocks.length === 0) return undefined;
    const { uuid, timestamp: time, cwd: folder } = line;

    return blocks.flatMap((block): Moment[] => {
      if (block.type === "tool_use") {
        const { id, name, input } = block;
        const call = { id, name, arguments: JSON.stringify(input ?? {}) };
        open.set(id, { id: `${uuid}/${id}`, call, calledAt: time, folder });
        return [];
      }
      const made = open.get(block.tool_use_id);
      open.delete(block.tool_use_id);
      const text = readContent(block.content).texts.join("\n");
      const isError = block.is_error === true;
      if (!made || (isError && NEVER_RAN.test(text))) return [];
      return [{ kind: "call", ...made, time, result: { text, isError } }];
    });
  };
}
