import type { Conversation } from "@keelson/checkpoint";
import type { ToolCall } from "@keelson/core-contracts";
import { coreFault, deriveId } from "@keelson/core-contracts";
import { MARK_NOTICE } from "@keelson/safety";
import type { AdmittedCall } from "./exchange.js";
import type { Namer } from "./namer.js";
import type { KeyedCall } from "./previous-reply.js";
import type { WireTurn } from "./protocols/protocol.js";
import { splitSkillTurn } from "./relayed-prompts.js";

interface History {
  readonly turns: readonly WireTurn[];
  /** The user's turns that a model wrote. */
  readonly delegated: ReadonlySet<WireTurn>;
  /** The calls of the stored reply that the request goes on from. */
  readonly earlier: readonly KeyedCall[];
}

/** Takes each message and result of the request through the conversation, in order. The model gets each result as it was admitted. */
export async function admitHistory(
  conversation: Conversation,
  namer: Namer,
  { turns, delegated, earlier }: History,
): Promise<AdmittedCall[]> {
  const calls = new Map(earlier.map((one) => [one.call.id, one]));
  const results: AdmittedCall[] = [];
  const hearRelayed = (content: unknown) =>
    conversation.hear("system", content, { origin: "external" });
  const last = turns.findLast(({ kind }) => kind !== "system");
  let isAfterSkill = false;
  let hasExplainedMarks = conversation.isObserving();

  for (const turn of turns) {
    if (turn === last && turn.kind === "user") namer.beginNewTurn();
    if (turn.kind === "assistant") {
      isAfterSkill = false;
      await conversation.hear(turn.kind, turn.content);
      for (const call of requireDistinctIds(turn.calls))
        calls.set(call.id, { call, key: namer.nameCall(call) });
    } else if (turn.kind === "result") {
      const made = calls.get(turn.callId);
      if (!made) {
        const message = `The result of call ${turn.callId.slice(0, 100)} follows no such call. Send the call itself before it.`;
        throw coreFault("invalid_input", message);
      }
      const { call, key } = made;
      // Without its call's arguments, what a result only repeats cannot be told from what it confirms.
      const isError = turn.isError || (call.arguments === "" && earlier.includes(made));
      const resentAs = () => deriveId("res", namer.nameResult(key, turn.value));
      const output = await conversation.admit(
        call,
        { value: turn.value, isError },
        { key, resentAs },
      );
      // It goes with the first result that has a mark, so a provider's cache of the history stays good.
      const explained: unknown =
        !hasExplainedMarks && output.admission.outcome === "redact"
          ? addMarkNotice(output.value)
          : undefined;
      hasExplainedMarks ||= explained !== undefined;
      if (output.value !== turn.value) turn.replace(explained ?? output.value);
      results.push({ call, output });
      isAfterSkill ||= call.name === "Skill" && !turn.isError;
    } else if (delegated.has(turn)) await hearRelayed(turn.content);
    else if (isAfterSkill) {
      const { skill, typed } = splitSkillTurn(turn.content);
      await hearRelayed(skill);
      await conversation.hear(turn.kind, typed);
      isAfterSkill = typed.length === 0;
    } else await conversation.hear(turn.kind, turn.content);
  }
  namer.beginNewTurn();
  return results;
}

/** The result with the notice after it. Undefined if its shape has no place for text. */
function addMarkNotice(value: unknown): unknown {
  if (typeof value === "string") return `${value}\n\n${MARK_NOTICE}`;
  if (!Array.isArray(value)) return undefined;
  const part = value.find((one) => /^(?:input_)?text$/.test(one?.type));
  return part && [...value, { type: part.type, text: MARK_NOTICE }];
}

/** Which tool a result is from decides whether the model may read it. */
function requireDistinctIds(calls: readonly ToolCall[]) {
  const names = new Map(calls.map(({ id, name }) => [id, name]));
  const twin = calls.find(({ id, name }) => names.get(id) !== name);
  if (!twin) return calls;
  throw coreFault(
    "invalid_input",
    `Calls of two tools have the id ${twin.id.slice(0, 100)}. Give each its own.`,
  );
}
