import type { ToolCall, ToolResult } from "@keelson/core-contracts";
import { readArguments } from "@keelson/core-contracts";
import type { AdmittedOutput } from "@keelson/safety";
import { getCacheSeconds } from "@keelson/safety";
import type { CallContext } from "../context.js";
import { isObserving } from "../context.js";
import type { ConversationDeps } from "../deps.js";
import { admitResult } from "./admit-result.js";
import { PAGE_TOOL, readPage } from "./paging.js";
import { invalidateReads, lookUpReusable } from "./reuse.js";

/** Runs an allowed call, unless an earlier result can be reused, and admits the result. */
export async function performCall(
  deps: ConversationDeps,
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
  const seconds = isObserving(policy, context) ? undefined : getCacheSeconds(policy, call.name);
  if (seconds === undefined) {
    // A write that was cancelled may still have been made.
    const output = await execute().finally(() => invalidateReads(deps, policy, context, call));
    return admitResult(deps, context, call, output);
  }

  const listing = deps.registry?.tools.get(call.name)?.listing;
  const kept = await lookUpReusable(
    deps,
    context,
    [context.folder, call.name, listing, args],
    seconds,
  );
  if ("earlier" in kept) {
    const output = { value: JSON.parse(kept.earlier), isError: false };
    return { ...(await admitResult(deps, context, call, output)), reused: true };
  }
  const admitted = await admitResult(deps, context, call, await execute());
  if (!admitted.isError && !admitted.handle)
    await kept.keep(JSON.stringify(admitted.value) ?? "null");
  return admitted;
}
