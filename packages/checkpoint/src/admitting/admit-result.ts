import type { ToolCall, ToolResult } from "@keelson/core-contracts";
import { cutText, deriveId, parseJsonObject } from "@keelson/core-contracts";
import type { AdmittedOutput, Findings, Policy } from "@keelson/safety";
import { decideAdmission, MAX_KEPT_CHARACTERS, scanResult } from "@keelson/safety";
import type { CallContext } from "../context.js";
import { getDelivery, isObserving, toHolderId } from "../context.js";
import type { ConversationDeps } from "../deps.js";
import type { Held, Hold } from "../holding/hold.js";
import { openHold } from "../holding/hold-call.js";
import { limitNesting } from "./limit-nesting.js";
import { PAGE_TOOL } from "./paging.js";
import { extractResultTexts } from "./result-texts.js";

/** How long a withheld result can be released and read. */
const HANDLE_MINUTES = 7 * 24 * 60;

export interface AdmitOptions {
  /**
   * For a client that resends every result with each request, and has no paging tool. Returns the id
   * of the hold to use if this result is withheld. A released result is then let through, and a result
   * that is merely too long is cut.
   */
  readonly resentAs?: () => string;
  /** The policy as it stood when the request came, which is then not read again for each of its results. */
  readonly policy?: Policy;
  /** What `onScanned` was given for the very same call and result, resent. The result is then not searched again. */
  readonly findings?: Findings;
  readonly onScanned?: (findings: Findings) => void;
}

/**
 * Decides what the model may read of a result. In observe-only mode it gets the original, but the
 * admitted text is recorded.
 */
export async function admitResult(
  deps: ConversationDeps,
  context: CallContext,
  call: ToolCall,
  output: ToolResult,
  { resentAs, policy = deps.policy(), findings: known, onScanned }: AdmitOptions = {},
): Promise<AdmittedOutput> {
  const limit = policy.definition.maxResultCharacters;
  const { value, isError } = limitNesting(output);
  const given = extractResultTexts(value);
  const length = given.reduce((sum, text) => sum + text.length, 0);
  // A result that is resent comes from another machine, and must be admitted alike each time.
  const where = resentAs ? {} : context;
  const findings = known ?? (await scanResult(parseJsonObject(call.arguments), value, where));
  if (!known) onScanned?.(findings);
  const { server, definition } = deps.registry?.tools.get(call.name)?.listing ?? {};
  const named = { name: call.name, alias: definition?.name, server };
  const { admission, result } = decideAdmission(policy, named, value, length, findings);
  const texts = result === value ? given : extractResultTexts(result);

  if (isObserving(policy, context))
    return { value: output.value, isError: output.isError, admission, texts: cutParts(texts) };
  const whole = { value: result, isError, admission, texts };
  if (admission.outcome !== "quarantine") return whole;

  const replaceWith = (text: string) => ({ value: text, isError, admission, texts: [text] });
  const withheld = cutText(texts.join("\n"), MAX_KEPT_CHARACTERS);
  const held = { kind: "result", tool: call.name, text: withheld } as const;
  const isTooLarge = admission.reason === "too_large";

  if (resentAs) {
    const hold = isTooLarge ? undefined : await findOrOpenHold(deps, context, resentAs(), held);
    if (hold && (hold.status !== "approved" || hold.holder !== toHolderId(context))) {
      const notice = "[The call ran, but its result is withheld until a person releases it.]";
      return { ...replaceWith(notice), handle: hold.id, withheld };
    }
    const note = `[Cut off: the result has ${length} characters, and the limit is ${limit}.]`;
    return length <= limit ? whole : replaceWith(`${cutText(withheld, limit)}\n${note}`);
  }

  const status = isTooLarge ? "approved" : "waiting";
  // Two processes that answer one hook open one hold.
  const delivery = getDelivery(context);
  const { id } = await openHold(deps, context, held, {
    status,
    minutes: HANDLE_MINUTES,
    id: delivery && deriveId("res", delivery),
  });
  const reading = `call ${PAGE_TOOL.name} with the handle ${id}`;
  const cut =
    length > MAX_KEPT_CHARACTERS ? ` Only the first ${MAX_KEPT_CHARACTERS} were kept.` : "";
  const notice = isTooLarge
    ? `[The call ran. Its result has ${length} characters, and the limit is ${limit}.${cut} To read it in pages, ${reading}.]`
    : `[The call ran, but the policy withholds its result.${cut} ${deps.advise({ id, tool: call.name })} Then ${reading}.]`;
  return { ...replaceWith(notice), handle: id, withheld };
}

/** Cuts a result's parts, in order, to the room that the journal has. */
function cutParts(texts: readonly string[]): string[] {
  let room = MAX_KEPT_CHARACTERS;
  return texts.map((text) => {
    const kept = cutText(text, room);
    room -= kept.length;
    return kept;
  });
}

/** If the hold has expired unanswered, a new hold is opened, with an id derived from the old one. */
async function findOrOpenHold(
  deps: ConversationDeps,
  context: CallContext,
  id: string,
  held: Held,
): Promise<Hold> {
  const find = () => deps.store.holds.find(id);
  const open = () =>
    openHold(deps, context, held, { id, status: "waiting", minutes: HANDLE_MINUTES });
  // Of two requests that bring the result at once, the second finds the first one's hold.
  const hold =
    (await find()) ??
    (await open().catch(async (error) => {
      const first = await find();
      if (!first) throw error;
      return first;
    }));
  const hasLapsed = hold.status === "waiting" && hold.expiresAt <= deps.now();
  return hasLapsed ? findOrOpenHold(deps, context, deriveId("res", id), held) : hold;
}
