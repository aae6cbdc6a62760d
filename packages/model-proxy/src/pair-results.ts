import { coreFault, type ToolCall } from "@keelson/core-contracts";
import type { KeyedCall } from "./previous-reply.js";
import type { WireTurn } from "./protocols/protocol.js";

export type ResultTurn = WireTurn & { kind: "result" };

/** A call that a request has a result for. */
export interface AnsweredCall {
  readonly call: ToolCall;
  /** The key of its step, for a call of the stored reply that the request goes on from. */
  readonly key?: string;
  /** An earlier call in the request has the same id. */
  readonly repeatsId?: boolean;
  /** How many results the request has for it. */
  results: number;
}

/** Lists the call of each result in a history, in order: the latest before it that has its id. */
export function pairResults(
  turns: readonly WireTurn[],
  earlier: readonly KeyedCall[],
): AnsweredCall[] {
  const calls = new Map<string, AnsweredCall>(
    earlier.map((one) => [one.call.id, { results: 0, ...one }]),
  );
  const answered: AnsweredCall[] = [];
  for (const turn of turns) {
    if (turn.kind === "assistant")
      for (const call of requireDistinctIds(turn.calls))
        calls.set(call.id, { call, repeatsId: calls.has(call.id), results: 0 });
    if (turn.kind !== "result") continue;
    const made = calls.get(turn.callId);
    if (!made) {
      const message = `The result of call ${turn.callId.slice(0, 100)} follows no such call. Send the call itself before it.`;
      throw coreFault("invalid_input", message);
    }
    made.results += 1;
    answered.push(made);
  }
  return answered;
}

/** Which tool a result is from decides whether the model may read it. */
function requireDistinctIds(calls: readonly ToolCall[]) {
  if (calls.length < 2) return calls;
  const names = new Map(calls.map(({ id, name }) => [id, name]));
  const twin = calls.find(({ id, name }) => names.get(id) !== name);
  if (!twin) return calls;
  throw coreFault(
    "invalid_input",
    `Calls of two tools have the id ${twin.id.slice(0, 100)}. Give each its own.`,
  );
}
