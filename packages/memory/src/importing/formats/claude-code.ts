import { Instant } from "@keelson/core-contracts/internal";
import { z } from "zod";
import { chatFormat, heardIn, NOT_SPEECH, UNREADABLE } from "../chat-format.js";
import { dropIfInvalid, ForeignId } from "../format.js";
import { TextBlocks } from "./claude.js";

const Flag = dropIfInvalid(z.boolean());

const Line = z.object({
  type: z.enum(["user", "assistant"]),
  uuid: ForeignId,
  sessionId: ForeignId,
  timestamp: dropIfInvalid(Instant),
  cwd: dropIfInvalid(z.string()),
  message: z.object({
    model: dropIfInvalid(z.string()),
    content: z.union([z.string().transform((text) => [text]), TextBlocks]),
  }),
  origin: dropIfInvalid(z.object({ kind: z.string() })),
  toolUseResult: z.unknown().optional(),
  isMeta: Flag,
  isSidechain: Flag,
  isCompactSummary: Flag,
  isApiErrorMessage: Flag,
});
type Line = z.output<typeof Line>;

/** What the client itself puts in a user's turn. */
const INSERTED =
  /<((?:local-)?command-[a-z]+|bash-[a-z]+|ide_[a-z_]+|system-reminder|task-notification|user-prompt-submit-hook)>.*?(?:<\/\1>|$)|^\[Request interrupted by user[^\]]*\]$/gs;

export const claudeCodeFormat = chatFormat({
  description: "a Claude Code transcript",
  isLog: true,
  recognises: (line) => "type" in line && ("sessionId" in line || "leafUuid" in line),

  async *messagesIn(records, context) {
    for await (const { value } of records) {
      if (!Line.shape.type.safeParse((value as Partial<Line>).type).success) continue;
      const { data: line } = Line.safeParse(value);
      const text = line && speechIn(line);
      if (!text) {
        yield line ? NOT_SPEECH : UNREADABLE;
        continue;
      }

      const { uuid: id, sessionId: conversation, type: role, timestamp: time } = line;
      yield heardIn(context, line.cwd, { id, conversation, role, time, text });
    }
  },
});

function speechIn({ type, message, origin, ...line }: Line): string {
  if (line.isMeta || line.isSidechain || line.isCompactSummary || line.isApiErrorMessage) return "";
  const text = message.content.join("\n\n");
  if (type === "assistant") return message.model === "<synthetic>" ? "" : text.trim();
  const isTyped = line.toolUseResult === undefined && (origin?.kind ?? "human") === "human";
  return isTyped ? text.replace(INSERTED, "").trim() : "";
}
