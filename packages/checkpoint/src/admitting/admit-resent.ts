import { stableId, type ToolCall, type ToolResult } from "@keelson/core-contracts/internal";
import { admit } from "@keelson/safety";
import { type CallContext, holderOf } from "../context.js";
import type { CheckpointDeps } from "../deps.js";
import type { Held, Hold } from "../holding/hold.js";
import { openHold } from "../holding/hold-call.js";
import { isObserving } from "../judging/observing.js";
import { type AdmittedOutput, HANDLE_MINUTES, MAX_KEPT_CHARACTERS } from "./admit-result.js";
import { cutTo } from "./cutting.js";
import { textsOf } from "./result-texts.js";

/**
 * For a client that sends every result again with each request, and has no tool to page one. A long
 * result is cut, and a quarantined one waits under its handle and is let through once it is released.
 */
export async function admitResent(
  deps: CheckpointDeps,
  context: CallContext,
  call: ToolCall,
  { value, isError }: ToolResult,
  handleOf: () => string,
): Promise<AdmittedOutput> {
  const policy = deps.policy();
  const limit = policy.definition.maxResultCharacters;
  const length = textsOf(value).reduce((sum, text) => sum + text.length, 0);
  const { admission, result } = await admit(policy, { name: call.name }, value, length);
  const texts = textsOf(result);
  const upTo = (characters: number) => cutTo(texts.join("\n"), characters);
  const asText = (text: string) => ({ value: text, isError, admission, texts: [text] });
  if (isObserving(policy, context)) return { ...asText(upTo(MAX_KEPT_CHARACTERS)), value };

  if (admission.outcome === "quarantine" && admission.reason === "rule_quarantines") {
    const withheld = upTo(MAX_KEPT_CHARACTERS);
    const hold = await holdUnder(deps, context, handleOf(), {
      kind: "result",
      tool: call.name,
      text: withheld,
    });
    if (hold.status !== "approved" || hold.holder !== holderOf(context)) {
      return {
        ...asText("[The call ran, but its result is withheld until a person releases it.]"),
        handle: hold.id,
        withheld,
      };
    }
  }
  if (length <= limit) return { value: result, isError, admission, texts };
  return asText(
    `${upTo(limit)}\n[Cut off: the result has ${length} characters, and the limit is ${limit}.]`,
  );
}

/** The hold with this id, which is opened if there is none. One that lapsed unanswered is followed by another. */
async function holdUnder(
  deps: CheckpointDeps,
  context: CallContext,
  id: string,
  held: Held,
): Promise<Hold> {
  const find = () => deps.store.holds.find(id);
  const open = () =>
    openHold(deps, context, held, { id, status: "waiting", minutes: HANDLE_MINUTES });
  // Of two requests that bring it at once, the second finds the first one's.
  const hold =
    (await find()) ??
    (await open().catch(async (error) => {
      const first = await find();
      if (!first) throw error;
      return first;
    }));
  const hasLapsed = hold.status === "waiting" && hold.expiresAt <= deps.now();
  return hasLapsed ? holdUnder(deps, context, stableId("res", id), held) : hold;
}
