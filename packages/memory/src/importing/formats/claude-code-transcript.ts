import { open } from "node:fs/promises";
import type { Origin, ToolCall } from "@keelson/core-contracts";
import { Instant, parseJsonObject, weakestOrigin } from "@keelson/core-contracts";
import {
  createEchoFilter,
  readContent,
  readScheduledPrompt,
  readTypedText,
  readUserReply,
} from "@keelson/safety";
import { z } from "zod";
import { dropIfInvalid, type FollowedLog, ForeignId } from "../format.js";

/* Who said what in a Claude Code transcript. A line of type `user` is often not the user, and the user's words are often not in one. */

const Flag = dropIfInvalid(z.boolean());
const Sender = dropIfInvalid(z.object({ kind: z.string() }));
const Content = z.union([z.string(), z.array(z.looseObject({ type: z.string() }))]);

const Common = z.object({
  uuid: ForeignId,
  sessionId: ForeignId,
  timestamp: dropIfInvalid(Instant),
  cwd: dropIfInvalid(z.string()),
  gitBranch: dropIfInvalid(z.string()),
  isMeta: Flag,
  isSidechain: Flag,
  isCompactSummary: Flag,
  isApiErrorMessage: Flag,
});

const MessageLine = Common.extend({
  type: z.enum(["user", "assistant"]),
  message: z.object({ model: dropIfInvalid(z.string()), content: Content }),
  origin: Sender,
  toolUseResult: z.unknown().optional(),
});

/** A prompt that was typed while the model was at work. Notifications are queued in the same way. */
const QueuedLine = Common.extend({
  type: z.literal("attachment"),
  attachment: z.object({
    type: z.literal("queued_command"),
    commandMode: z.literal("prompt").optional(),
    prompt: Content,
    origin: Sender,
    isMeta: Flag,
  }),
});

/** What a person or the model said in one line. `text` is empty if the line holds only calls, results or the client's own words. */
export interface TranscriptSpeech {
  readonly id: string;
  readonly conversation: string;
  readonly role: "user" | "assistant";
  readonly text: string;
  /** `external` if the text is marked so, or may not be its speaker's. */
  readonly origin: Origin;
  readonly time?: number;
  readonly folder?: string;
  readonly branch?: string;
  /** The user said it during a turn, where no hook reports it: queued, or with their answer to a permission prompt. */
  readonly isMidTurn: boolean;
}

/** Reads a transcript's lines in order. It gives nothing for the client's bookkeeping. */
export function createTranscriptReader(
  log?: FollowedLog,
): (line: object) => TranscriptSpeech | "unreadable" | undefined {
  const calls = new Map<unknown, ToolCall>();
  const scheduled: string[] = [];
  const echoes = createEchoFilter();
  const NOTHING = { text: "", origin: "user", isMidTurn: false } as const;

  function hear(content: z.output<typeof Content>) {
    if (echoes.hear(readContent(content).texts.join("\n"))) log?.keepLine();
  }

  function takeCall(id: unknown): ToolCall {
    // A line that is replayed for one of its calls brings back those that were answered too.
    const call = log?.isKept(`call ${id}`) === false ? undefined : calls.get(id);
    calls.delete(id);
    log?.dropLine(`call ${id}`);
    return call ?? { id: "", name: "", arguments: "{}" };
  }

  function readReply({ message: { model, content } }: z.output<typeof MessageLine>) {
    for (const { type, id, name, input } of typeof content === "string" ? [] : content) {
      if (type !== "tool_use") continue;
      const call = { id: `${id}`, name: `${name}`, arguments: JSON.stringify(input ?? {}) };
      calls.set(id, call);
      log?.keepLine(`call ${id}`);
      const prompt = readScheduledPrompt(call);
      if (prompt === undefined || scheduled.includes(prompt)) continue;
      scheduled.push(prompt);
      log?.keepLine();
    }
    return {
      ...NOTHING,
      text:
        model === "<synthetic>"
          ? ""
          : echoes.remove(readContent(content).texts.join("\n\n").trim()),
    };
  }

  function readUser({ message: { content }, toolUseResult }: z.output<typeof MessageLine>) {
    const results =
      typeof content === "string" ? [] : content.filter(({ type }) => type === "tool_result");
    if (results.length === 0 && toolUseResult !== undefined) return NOTHING;

    if (results.length === 0) hear(content);
    const said = [readTypedText(content, { origin: "user", scheduled })];
    let isMidTurn = results.length > 0 && said[0]?.text !== "";
    for (const { tool_use_id: id, content: value, is_error } of results) {
      const call = takeCall(id);
      const isError = is_error === true;
      const isAnswer = !isError && typeof toolUseResult === "object";
      const reply = readUserReply(call, { value: isAnswer ? toolUseResult : value, isError });
      if (reply)
        said.unshift(
          readTypedText(reply.text, { origin: reply.isAuthentic ? "user" : "external" }),
        );
      isMidTurn ||= reply !== undefined && isError;
    }
    const origin = weakestOrigin("user", ...said.map((one) => one.origin));
    return {
      text: said
        .map(({ text }) => text)
        .filter(Boolean)
        .join("\n\n"),
      origin,
      isMidTurn,
    };
  }

  function readSpeech(line: z.output<typeof MessageLine | typeof QueuedLine>) {
    const sent = line.type === "attachment" ? line.attachment : line;
    const isClients =
      line.isMeta ||
      sent.isMeta ||
      line.isSidechain ||
      line.isCompactSummary ||
      line.isApiErrorMessage;
    if (isClients) return NOTHING;
    if (line.type === "assistant") return readReply(line);
    if ((sent.origin?.kind ?? "human") !== "human") return NOTHING;
    if (line.type !== "attachment") return readUser(line);
    hear(line.attachment.prompt);
    return {
      ...readTypedText(line.attachment.prompt, { origin: "user", scheduled }),
      isMidTurn: true,
    };
  }

  return (given) => {
    const { type } = given as { type?: unknown };
    const isMessage = type === "user" || type === "assistant";
    const line = (isMessage ? MessageLine : QueuedLine).safeParse(given).data;
    if (!line) return isMessage ? "unreadable" : undefined;
    const role = line.type === "assistant" ? "assistant" : "user";
    return {
      id: line.uuid,
      conversation: line.sessionId,
      role,
      time: line.timestamp,
      folder: line.cwd,
      branch: line.gitBranch,
      ...readSpeech(line),
    };
  };
}

/** Enough for the results of many calls that were made at once. */
const TAIL_BYTES = 1024 * 1024;

/** Only a line with one of these can hold words from the middle of a turn. The last is a text block after a result. */
const MAY_BE_MID_TURN = /"queued_command"|the user said:|\}, ?\{"type": ?"text"/;

/** What the user has lately said in the middle of a turn, from the end of a transcript that is still being written. */
export async function readMidTurnSpeech(path: string): Promise<TranscriptSpeech[]> {
  const lines = (await readTail(path, TAIL_BYTES)).split("\n");
  if (!lines.some((line) => MAY_BE_MID_TURN.test(line))) return [];
  const readLine = createTranscriptReader();
  return lines.flatMap((line) => {
    const isNeeded = MAY_BE_MID_TURN.test(line) || line.includes('"tool_use"');
    const speech = isNeeded ? readLine(parseJsonObject(line) ?? {}) : undefined;
    return typeof speech === "object" && speech.isMidTurn && speech.text ? speech : [];
  });
}

/** The last bytes of a file as text. It is empty if the file cannot be opened, as before a client has first written it. */
export async function readTail(path: string, bytes: number): Promise<string> {
  const file = await open(path).catch(() => undefined);
  if (!file) return "";
  try {
    const { size } = await file.stat();
    const tail = Buffer.alloc(Math.min(size, bytes));
    await file.read(tail, 0, tail.length, size - tail.length);
    return tail.toString();
  } finally {
    await file.close();
  }
}
