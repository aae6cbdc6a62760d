import { readArguments, type ToolCall, type ToolResult } from "@keelson/core-contracts";
import { type Admission, admit, reuseSeconds } from "@keelson/safety";
import type { CallContext } from "../context.js";
import type { CheckpointDeps } from "../deps.js";
import { openHold } from "../holding/hold-call.js";
import { forgetReads, isObserving } from "../judging/judge-call.js";
import { PAGE_TOOL, readPage } from "./paging.js";
import { textsOf } from "./result-texts.js";
import { reusable } from "./reuse.js";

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
  const { value, isError } = output;
  await forgetReads(deps, policy, context, call);

  const length = textsOf(value).reduce((sum, text) => sum + text.length, 0);
  const alias = deps.registry?.tools.get(call.name)?.listing?.definition.name;
  const { admission, result } = await admit(policy, { name: call.name, alias }, value, length);
  const texts = textsOf(result);
  if (isObserving(policy, context))
    return {
      value,
      isError,
      admission,
      texts: texts.map((text) => text.slice(0, MAX_KEPT_CHARACTERS / texts.length)),
    };
  if (admission.outcome !== "quarantine") return { value: result, isError, admission, texts };

  const isTooLarge = admission.reason === "too_large";
  const text = texts
    .join("\n")
    .slice(0, MAX_KEPT_CHARACTERS)
    .replace(/\p{Cs}$/u, "");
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

/** Runs a call that has been allowed, unless its answer is at hand, and admits the result. */
export async function performCall(
  deps: CheckpointDeps,
  context: CallContext,
  call: ToolCall,
  execute: () => Promise<ToolResult>,
): Promise<AdmittedOutput> {
  const checked = readArguments(call);
  const args = checked.kind === "valid" ? checked.arguments : undefined;
  if (call.name === PAGE_TOOL.name) {
    const page = await readPage(deps, context, args);
    return { ...page, admission: { outcome: "accept" }, texts: [page.value] };
  }

  const policy = deps.policy();
  const seconds = isObserving(policy, context) ? undefined : reuseSeconds(policy, call.name);
  if (seconds === undefined) {
    // A write that was cancelled may still have been made.
    const output = await execute().catch((error) =>
      forgetReads(deps, policy, context, call).then(() => Promise.reject(error)),
    );
    return admitResult(deps, context, call, output);
  }

  const listing = deps.registry?.tools.get(call.name)?.listing;
  const kept = await reusable(deps, context, [context.folder, call.name, listing, args], seconds);
  if ("earlier" in kept) {
    const output = { value: JSON.parse(kept.earlier), isError: false };
    return { ...(await admitResult(deps, context, call, output)), reused: true };
  }
  const admitted = await admitResult(deps, context, call, await execute());
  if (!admitted.isError && !admitted.handle)
    await kept.keep(JSON.stringify(admitted.value) ?? "null");
  return admitted;
}
