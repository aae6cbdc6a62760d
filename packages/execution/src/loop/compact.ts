import type { Origin, ToolDescription } from "@keelson/core-contracts";
import type { ChatMessage } from "@keelson/inference";
import { estimateRequestTokens } from "@keelson/inference";
import { clipText } from "@keelson/memory";
import { SKILL_TOOL } from "../skills/skill-tool.js";

/** One reply of the model's, and the results of its calls. */
export interface Turn {
  readonly said: Extract<ChatMessage, { role: "assistant" }>;
  /** Of all that the model had read when it said this. */
  readonly origin: Origin;
  readonly results: readonly Extract<ChatMessage, { role: "tool" }>[];
}

export interface LoopHistory {
  readonly system: string;
  readonly opening: string;
  readonly task: string;
  readonly turns: readonly Turn[];
}

/** How much of a conversation gives way. Each count is of its oldest turns. */
export interface Compaction {
  /** Their results are cut to the part that bears most on the task. */
  readonly shortened: number;
  /** They become lines of a record in the opening message. */
  readonly folded: number;
  /** They are only counted. */
  readonly dropped: number;
  /** If even the last turn does not fit whole, the length that its results are cut to. */
  readonly lastLength?: number;
}

export const WHOLE: Compaction = { shortened: 0, folded: 0, dropped: 0 };
const [SHORTENED, FOLDED] = [600, 160];
/** Going well under the budget keeps the messages the same for some turns, and so in a provider's cache. */
const TARGET = 0.75;

/** Each is wanted again at every turn, and takes a reading of the whole result. */
const excerpts = new WeakMap<object, Record<number, string>>();

function excerptOf(result: { text: string }, length: number, task: string): string {
  const known = excerpts.get(result) ?? {};
  excerpts.set(result, known);
  known[length] ??= clipText(result.text, length, task);
  return known[length];
}

const isSkill = ({ said }: Turn, callId: string) =>
  said.calls.some(({ id, name }) => id === callId && name === SKILL_TOOL.name);

/**
 * No model rewrites anything, since a summary would blend what the user said with what a tool did. Each piece that
 * stays is a quotation: in its own role, or as a line of JSON that names its origin.
 */
export function messagesOf(
  { system, opening, task, turns }: LoopHistory,
  { shortened, folded, dropped, lastLength }: Compaction,
): ChatMessage[] {
  const record = turns.slice(0, folded).flatMap((turn, at) => linesOf(turn, task, at < dropped));
  const heading = `Your first ${folded} turns, shortened, as data${dropped > 0 ? ` (the first ${dropped} are left out)` : ""}:`;
  const kept = turns.flatMap((turn, at) => {
    if (at < folded) return [];
    const length = at < shortened ? SHORTENED : at === turns.length - 1 ? lastLength : undefined;
    const cut = (result: Turn["results"][number]) =>
      length === undefined ||
      result.text.length <= length ||
      (at < shortened && isSkill(turn, result.callId))
        ? result
        : {
            ...result,
            text: `[An excerpt of ${result.text.length} characters.] ${excerptOf(result, length, task)}`,
          };
    return [turn.said, ...turn.results.map(cut)];
  });
  return [
    { role: "system", text: system },
    { role: "user", text: folded > 0 ? [heading, ...record, "", opening].join("\n") : opening },
    ...kept,
  ];
}

/** A skill's instructions still hold, so they stay whole. */
function linesOf(turn: Turn, task: string, isDropped: boolean): string[] {
  const { said, origin, results } = turn;
  const calls = said.calls.flatMap(({ id, name: tool, arguments: given }, at) => {
    const result = results[at];
    if (isSkill(turn, id)) return { origin: "external", tool, result: result?.text };
    return isDropped
      ? []
      : {
          origin: "external",
          tool,
          arguments: clipText(given, FOLDED),
          result: result && excerptOf(result, FOLDED, task),
        };
  });
  const words =
    said.text.trim() && !isDropped ? [{ origin, youSaid: clipText(said.text, FOLDED * 2) }] : [];
  return [...words, ...calls].map((line) => JSON.stringify(line));
}

export const tokensOf = (messages: readonly ChatMessage[], tools: readonly ToolDescription[]) =>
  estimateRequestTokens(JSON.stringify([messages, tools]));

/** The same compaction while it fits, or else the least that does. Undefined if none does. */
export function compact(
  conversation: LoopHistory,
  earlier: Compaction,
  tools: readonly ToolDescription[],
  budget: number,
): Compaction | undefined {
  const fits = (compaction: Compaction, share = 1) =>
    tokensOf(messagesOf(conversation, compaction), tools) <= budget * share;
  const { lastLength: _, ...standing } = earlier;
  if (fits(standing)) return standing;

  const older = conversation.turns.length - 1;
  const next = { ...standing };
  for (const count of ["shortened", "folded", "dropped"] as const) {
    while (next[count] < older) {
      next[count] += Math.ceil((older - next[count]) / 3);
      if (fits(next, TARGET)) return next;
    }
    if (fits(next)) return next;
  }
  for (
    let lastLength = budget * 4;
    lastLength >= FOLDED / 2;
    lastLength = Math.floor(lastLength * 0.7)
  )
    if (fits({ ...next, lastLength })) return { ...next, lastLength };
  return undefined;
}
