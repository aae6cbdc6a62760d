import type { ToolCall } from "@keelson/core-contracts";
import { sha256, toCanonicalJson } from "@keelson/core-contracts";
import type { Policy } from "@keelson/safety";
import { isReadOnlyTool } from "@keelson/safety";
import { type CallContext, type Party, toHolderId } from "../context.js";
import type { CheckpointDeps } from "../deps.js";
import { PAGE_TOOL } from "./paging.js";

const MAX_REUSED_CHARACTERS = 2_000_000;

export type Reusable = { readonly earlier: string } | { keep(answer: string): Promise<void> };

/**
 * Finds the answer that this caller got to the same question with the same grant, or reserves a place
 * for one. A write in the project clears both answers and reservations.
 */
export async function lookUpReusable(
  { store, now }: CheckpointDeps,
  party: Party,
  question: unknown,
  seconds: number,
): Promise<Reusable> {
  const key = sha256(toCanonicalJson([toHolderId(party), party.caller.grant, question]));
  const expiresAt = now() + Math.ceil(seconds * 1000);
  const earlier = await store.reuse.find(key, expiresAt);
  if (earlier !== undefined) return { earlier };
  const keep = await store.reuse.reserve({ key, project: party.project, expiresAt });
  return {
    keep: async (answer) => void (answer.length <= MAX_REUSED_CHARACTERS && (await keep(answer))),
  };
}

/** Clears a project's reusable results unless the call only reads, since a write may change any of them. */
export async function invalidateReads(
  { store }: CheckpointDeps,
  policy: Policy,
  { project }: CallContext,
  { name }: ToolCall,
) {
  if (name !== PAGE_TOOL.name && !isReadOnlyTool(policy, name)) await store.reuse.clear(project);
}
