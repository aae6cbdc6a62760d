import { readArguments, type ToolArguments, toCanonicalJson } from "@keelson/core-contracts";
import type { CallAnswer, PastCall, RunTurn } from "@keelson/runs";
import { isReadOnlyTool, type Policy } from "@keelson/safety";
import { appendWords, normaliseWords } from "./named-values.js";

/** A call in a conversation. Calls with the same tool and arguments have the same `key`. */
export interface ObservedCall {
  readonly id: string;
  readonly name: string;
  readonly arguments: ToolArguments;
  readonly key: string;
  readonly answer?: CallAnswer;
}

/** Everything that a macro can read at one point of a conversation. */
export interface MacroState {
  /** The user's words so far, from `normaliseWords`. */
  readonly said: string;
  /** The user's words since the last write. */
  readonly lately: string;
  /** The calls whose results still hold, in order. A user's turn keeps them, and a write clears them. */
  readonly made: readonly ObservedCall[];
}

export type IsRead = (tool: string) => boolean;

export const createReadCheck =
  (policy: Policy): IsRead =>
  (tool) =>
    isReadOnlyTool(policy, tool);

export const INITIAL_STATE: MacroState = { said: "", lately: "", made: [] };
/** How many calls the state keeps, which bounds the work at each point of a long run. */
const MAX_KEPT = 200;

export const toCallKey = (name: string, given: ToolArguments) =>
  `${name} ${toCanonicalJson(given)}`;

function toObservedCall({ id, name, answer, ...call }: PastCall): ObservedCall {
  const read = readArguments({ id, name, arguments: call.arguments });
  if (read.kind === "valid")
    return { id, name, arguments: read.arguments, key: toCallKey(name, read.arguments), answer };
  return { id, name, arguments: {}, key: `${name} ${call.arguments}` };
}

export function addCalls(
  state: MacroState,
  calls: readonly ObservedCall[],
  isRead: IsRead,
): MacroState {
  const all = [...state.made, ...calls];
  const lastWrite = calls.findLastIndex(({ name }) => !isRead(name));
  const from = lastWrite === -1 ? 0 : state.made.length + lastWrite;
  return {
    ...state,
    lately: lastWrite === -1 ? state.lately : "",
    made: all.slice(from).slice(-MAX_KEPT),
  };
}

export const addWords = (state: MacroState, { words }: { words: string }): MacroState => ({
  ...state,
  said: appendWords(state.said, words),
  lately: appendWords(state.lately, words),
});

/** Finds each tool's latest successful call before this one. */
export function findEarlierCalls(
  { made }: MacroState,
  call: ObservedCall,
): Map<string, ObservedCall> {
  const before = made.slice(0, Math.max(made.indexOf(call), 0)).filter(isAnswered);
  return new Map(before.map((one) => [one.name, one]));
}

export const isAnswered = ({ answer }: ObservedCall) => answer?.isError === false;

/** A turn prepared for mining: a user's words are normalised, and a model's arguments are parsed. */
export type ParsedTurn =
  | (Extract<RunTurn, { kind: "user" }> & { words: string })
  | { kind: "model"; text: string; calls: ObservedCall[] };

export const parseTurns = (turns: readonly RunTurn[]): ParsedTurn[] =>
  turns.map((turn) =>
    turn.kind === "user"
      ? { ...turn, words: normaliseWords(turn.text) }
      : { ...turn, calls: turn.calls.map(toObservedCall) },
  );

/**
 * Lists the calls after a turn, up to and including the next write. A macro that is triggered at
 * that turn could make them in the model's place.
 */
export function listCallsAhead(
  turns: readonly ParsedTurn[],
  at: number,
  isRead: IsRead,
): ObservedCall[] {
  const ahead: ObservedCall[] = [];
  for (const turn of turns.slice(at + 1, at + 1 + MAX_KEPT)) {
    for (const call of turn.kind === "model" ? turn.calls : []) {
      ahead.push(call);
      if (!isRead(call.name)) return ahead;
    }
  }
  return ahead;
}
