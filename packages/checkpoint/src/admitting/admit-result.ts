import type { ToolCall, ToolResult } from "@keelson/core-contracts";
import { type Admission, admit } from "@keelson/safety/internal";
import type { CallContext } from "../context.js";
import type { CheckpointDeps } from "../deps.js";
import { openHold } from "../holding/hold-call.js";
import { isObserving } from "../judging/observing.js";
import { cutTo } from "./cutting.js";
import { PAGE_TOOL } from "./paging.js";
import { textsOf } from "./result-texts.js";
import { forgetReads } from "./reuse.js";
import { withinDepth } from "./within-depth.js";

/** `value` is what the model may have: the result in its own shape or, if it is withheld, a notice. */
export interface AdmittedOutput extends ToolResult {
  readonly admission: Admission;
  /** The text in `value`, with no credential in it. */
  readonly texts: string[];
  /** Set if the result is withheld. */
  readonly handle?: string;
  /** Its text then. A client may fail to keep it from the model, so it still counts as read. */
  readonly withheld?: string;
  readonly reused?: boolean;
}

/** What a journal's record has room for, in any script. */
export const MAX_KEPT_CHARACTERS = 2_500_000;
export const HANDLE_MINUTES = 7 * 24 * 60;

export async function admitResult(
  deps: CheckpointDeps,
  context: CallContext,
  call: ToolCall,
  output: ToolResult,
): Promise<AdmittedOutput> {
  const policy = deps.policy();
  const { value, isError } = withinDepth(output);
  await forgetReads(deps, policy, context, call);

  const length = textsOf(value).reduce((sum, text) => sum + text.length, 0);
  const alias = deps.registry?.tools.get(call.name)?.listing?.definition.name;
  const { admission, result } = await admit(policy, { name: call.name, alias }, value, length);
  const texts = textsOf(result);
  if (isObserving(policy, context))
    return {
      value: output.value,
      isError: output.isError,
      admission,
      texts: texts.map((text) => cutTo(text, Math.floor(MAX_KEPT_CHARACTERS / texts.length))),
    };
  if (admission.outcome !== "quarantine") return { value: result, isError, admission, texts };

  const isTooLarge = admission.reason === "too_large";
  const text = cutTo(texts.join("\n"), MAX_KEPT_CHARACTERS);
  const status = isTooLarge ? "approved" : "waiting";
  const { id } = await openHold(
    deps,
    context,
    { kind: "result", tool: call.name, text },
    { status, minutes: HANDLE_MINUTES },
  );

  const reading = `call ${PAGE_TOOL.name} with the handle ${id}`;
  const cut =
    length > MAX_KEPT_CHARACTERS ? ` Only the first ${MAX_KEPT_CHARACTERS} were kept.` : "";
  const notice = isTooLarge
    ? `[The call ran. Its result has ${length} characters, and the limit is ${policy.definition.maxResultCharacters}.${cut} To read it in pages, ${reading}.]`
    : `[The call ran, but the policy withholds its result.${cut} ${deps.advise({ id, tool: call.name })} Then ${reading}.]`;
  return { value: notice, isError, admission, texts: [notice], handle: id, withheld: text };
}
