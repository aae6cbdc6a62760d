import type { AdmittedOutput, CallContext } from "@keelson/checkpoint/internal";
import { coreFault, type Origin, stableId, type ToolCall } from "@keelson/core-contracts/internal";
import type { Turn } from "@keelson/inference/internal";
import type { Seen } from "@keelson/safety/internal";
import { markedParts } from "@keelson/safety/internal";
import type { ProxyDeps } from "./exchange.js";
import type { Namer } from "./turn-ids.js";

/** A call, with the key of its step. */
export interface Keyed {
  readonly call: ToolCall;
  readonly key: string;
}

export interface Said {
  readonly name: string;
  readonly kind: "user" | "system" | "assistant";
  readonly text: string;
  readonly origin: Origin;
}
export type Entry = Said | ({ readonly output: AdmittedOutput } & Keyed);

export const messageIdentity = ({ name }: Said) => `message ${name}`;

/** A model's words rest on all that it has read. */
export function saidIn(
  { kind, text }: Pick<Said, "kind" | "text">,
  { caller }: CallContext,
  namer: Namer,
): Said[] {
  const parts =
    kind === "assistant"
      ? [{ text, origin: "external" as const }]
      : markedParts(text, (caller.chatsAs ?? caller.speaksAs)[kind]);
  return parts.flatMap((part) =>
    part.text.trim() ? { ...part, kind, name: namer.message(kind, part.text) } : [],
  );
}

/** Which tool a result is from decides whether the model may read it. */
function distinct(calls: readonly ToolCall[]) {
  const names = new Map(calls.map(({ id, name }) => [id, name]));
  const twin = calls.find(({ id, name }) => names.get(id) !== name);
  if (!twin) return calls;
  throw coreFault(
    "invalid_input",
    `Calls of two tools have the id ${twin.id.slice(0, 100)}. Give each its own.`,
  );
}

/** Admits each result in the request, in place. Returns the history to journal, and to judge by. */
export async function admitHistory(
  { checkpoint }: ProxyDeps,
  context: CallContext,
  turns: readonly Turn[],
  namer: Namer,
  earlier: readonly Keyed[],
) {
  const calls = new Map(earlier.map((one) => [one.call.id, one]));
  const [entries, seen]: [Entry[], Seen[]] = [[], []];

  for (const turn of turns) {
    if (turn.kind !== "result") {
      const { kind } = turn;
      const said = saidIn(turn, context, namer);
      entries.push(...said);
      if (kind !== "assistant")
        seen.push(...said.map(({ text, origin }) => ({ kind, text, origin })));
      else
        for (const call of distinct(turn.calls))
          calls.set(call.id, { call, key: namer.call(call) });
      continue;
    }

    const made = calls.get(turn.callId);
    if (!made) {
      const advice = "Send the call itself before it.";
      throw coreFault(
        "invalid_input",
        `The result of call ${turn.callId.slice(0, 100)} follows no such call. ${advice}`,
      );
    }
    const handle = () => stableId("res", namer.result(made.key, turn.value));
    const output = await checkpoint.admitResent(context, made.call, turn, handle);
    if (output.value !== turn.value) turn.replace(output.value);
    entries.push({ ...made, output });
    const { name: tool, arguments: args } = made.call;
    for (const text of output.handle ? [] : output.texts) {
      seen.push({
        kind: "result",
        origin: "external",
        tool,
        arguments: args,
        text,
        // Without its call's arguments, what it only repeats cannot be told from what it confirms.
        isError: output.isError || (args === "" && earlier.includes(made)),
      });
    }
  }
  return { entries, seen };
}
