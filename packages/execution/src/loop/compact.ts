import type { Origin, ToolDescription } from "@keelson/core-contracts";
import type { ChatMessage } from "@keelson/inference";
import { estimateRequestTokens } from "@keelson/inference";
import { clipText } from "@keelson/memory";
import { SKILL_TOOL } from "../skills/skill-tool.js";

/** One reply of the model's, and the results of its calls. */
export interface LoopTurn {
  readonly said: Extract<ChatMessage, { role: "assistant" }>;
  /** The weakest origin of all that the model had read before this reply. */
  readonly origin: Origin;
  readonly results: readonly Extract<ChatMessage, { role: "tool" }>[];
}

export interface LoopHistory {
  readonly system: string;
  readonly opening: string;
  readonly task: string;
  readonly turns: readonly LoopTurn[];
}

/** How far a conversation is compacted. Each count is a number of its oldest turns. */
export interface Compaction {
  /** Turns whose results are cut to the part that bears most on the task. */
  readonly shortened: number;
  /** Turns that become lines of JSON in the opening message. */
  readonly folded: number;
  /** Turns that are left out, and only counted. */
  readonly dropped: number;
  /** If even the last turn does not fit whole, the length that its results are cut to. */
  readonly lastLength?: number;
}

export const NO_COMPACTION: Compaction = { shortened: 0, folded: 0, dropped: 0 };
const [SHORTENED, FOLDED] = [600, 160];
/** Going well under the budget keeps the messages the same for some turns, and so in a provider's cache. */
const TARGET = 0.75;

/** Excerpts are cached, because each is needed at every turn and takes a scan of the whole result. */
const excerpts = new WeakMap<object, Record<number, string>>();

function getExcerpt(result: { text: string }, length: number, task: string): string {
  const known = excerpts.get(result) ?? {};
  excerpts.set(result, known);
  known[length] ??= clipText(result.text, length, task);
  return known[length];
}

const isSkillCall = ({ said }: LoopTurn, callId: string) =>
  said.calls.some(({ id, name }) => id === callId && name === SKILL_TOOL.name);

/**
 * Builds the request's messages. No model summarises, because that would blend the user's words with a
 * tool's. Each piece that stays is a quotation: in its own role, or as a line of JSON that names its origin.
 */
export function buildMessages(
  { system, opening, task, turns }: LoopHistory,
  { shortened, folded, dropped, lastLength }: Compaction,
): ChatMessage[] {
  const record = turns.slice(0, folded).flatMap((turn, at) => foldTurn(turn, task, at < dropped));
  const heading = `Your first ${folded} turns, shortened, as data${dropped > 0 ? ` (the first ${dropped} are left out)` : ""}:`;
  const kept = turns.flatMap((turn, at) => {
    if (at < folded) return [];
    const length = at < shortened ? SHORTENED : at === turns.length - 1 ? lastLength : undefined;
    const cut = (result: LoopTurn["results"][number]) =>
      length === undefined ||
      result.text.length <= length ||
      (at < shortened && isSkillCall(turn, result.callId))
        ? result
        : {
            ...result,
            text: `[An excerpt of ${result.text.length} characters.] ${getExcerpt(result, length, task)}`,
          };
    return [turn.said, ...turn.results.map(cut)];
  });
  return [
    { role: "system", text: system },
    { role: "user", text: folded > 0 ? [heading, ...record, "", opening].join("\n") : opening },
    ...kept,
  ];
}

/** Turns a turn into lines of JSON. A skill's instructions still apply, so they stay whole. */
function foldTurn(turn: LoopTurn, task: string, isDropped: boolean): string[] {
  const { said, origin, results } = turn;
  const calls = said.calls.flatMap(({ id, name: tool, arguments: given }, at) => {
    const result = results[at];
    if (isSkillCall(turn, id)) return { origin: "external", tool, result: result?.text };
    return isDropped
      ? []
      : {
          origin: "external",
          tool,
          arguments: clipText(given, FOLDED),
          result: result && getExcerpt(result, FOLDED, task),
        };
  });
  const words =
    said.text.trim() && !isDropped ? [{ origin, youSaid: clipText(said.text, FOLDED * 2) }] : [];
  return [...words, ...calls].map((line) => JSON.stringify(line));
}

export const estimateTokens = (
  messages: readonly ChatMessage[],
  tools: readonly ToolDescription[],
) => estimateRequestTokens(JSON.stringify([messages, tools]));

/** Keeps the earlier compaction while it fits, or else finds the lightest that does. Undefined if none fits. */
export function chooseCompaction(
  conversation: LoopHistory,
  earlier: Compaction,
  tools: readonly ToolDescription[],
  budget: number,
): Compaction | undefined {
  const fits = (compaction: Compaction, share = 1) =>
    estimateTokens(buildMessages(conversation, compaction), tools) <= budget * share;
  const { lastLength: _, ...kept } = earlier;
  if (fits(kept)) return kept;

  const older = conversation.turns.length - 1;
  const next = { ...kept };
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
