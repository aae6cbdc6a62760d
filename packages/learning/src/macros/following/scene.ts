import { canonicalJson, readArguments, type ToolArguments } from "@keelson/core-contracts/internal";
import type { Answer, PastCall, Turn } from "@keelson/execution/internal";
import { followedBy, saidIn } from "./said.js";

/** A call in a conversation. Calls with the same tool and arguments have the same `key`. */
export interface Made {
  readonly id: string;
  readonly name: string;
  readonly arguments: ToolArguments;
  readonly key: string;
  readonly answer?: Answer;
}

/** Everything that a macro can read at one point of a conversation. */
export interface Scene {
  /** The user's words so far, from `normaliseWords`. */
  readonly said: string;
  /** The user's words since the last write. */
  readonly lately: string;
  /**
   * The calls whose results still hold, in order. A user's turn keeps them, and a write clears
   * them.
   */
  readonly made: readonly Made[];
}

export type IsRead = (tool: string) => boolean;

export const EMPTY: Scene = { said: "", lately: "", made: [] };
/** How many calls the state keeps, which bounds the work at each point of a long run. */
const MAX_KEPT = 200;

export const keyOf = (name: string, given: ToolArguments) => `${name} ${canonicalJson(given)}`;

function madeOf({ id, name, answer, ...call }: PastCall): Made {
  const read = readArguments({ id, name, arguments: call.arguments });
  if (read.kind === "valid")
    return { id, name, arguments: read.arguments, key: keyOf(name, read.arguments), answer };
  return { id, name, arguments: {}, key: `${name} ${call.arguments}` };
}

export function withCalls(scene: Scene, calls: readonly Made[], isRead: IsRead): Scene {
  const all = [...scene.made, ...calls];
  const lastWrite = calls.findLastIndex(({ name }) => !isRead(name));
  const from = lastWrite === -1 ? 0 : scene.made.length + lastWrite;
  return {
    ...scene,
    lately: lastWrite === -1 ? scene.lately : "",
    made: all.slice(from).slice(-MAX_KEPT),
  };
}

export const withWords = (scene: Scene, { words }: { words: string }): Scene => ({
  ...scene,
  said: followedBy(scene.said, words),
  lately: followedBy(scene.lately, words),
});

/** Finds each tool's latest successful call before this one. */
export function earlierThan({ made }: Scene, call: Made): Map<string, Made> {
  const before = made.slice(0, Math.max(made.indexOf(call), 0)).filter(isAnswered);
  return new Map(before.map((one) => [one.name, one]));
}

export const isAnswered = ({ answer }: Made) => answer?.isError === false;

/**
 * A turn prepared for mining: a user's words are normalised, and a model's arguments are parsed.
 */
export type Beat =
  | (Extract<Turn, { kind: "user" }> & { words: string })
  | { kind: "model"; text: string; calls: Made[] };

export const beatsOf = (turns: readonly Turn[]): Beat[] =>
  turns.map((turn) =>
    turn.kind === "user"
      ? { ...turn, words: saidIn(turn.text) }
      : { ...turn, calls: turn.calls.map(madeOf) },
  );

/**
 * Lists the calls after a turn, up to and including the next write. A macro that is triggered at
 * that turn could make them in the model's place.
 */
export function callsAhead(beats: readonly Beat[], at: number, isRead: IsRead): Made[] {
  const ahead: Made[] = [];
  for (const beat of beats.slice(at + 1, at + 1 + MAX_KEPT)) {
    for (const call of beat.kind === "model" ? beat.calls : []) {
      ahead.push(call);
      if (!isRead(call.name)) return ahead;
    }
  }
  return ahead;
}
