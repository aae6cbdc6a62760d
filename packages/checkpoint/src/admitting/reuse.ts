import { canonicalJson, sha256 } from "@keelson/core-contracts";
import { holderOf, type Party } from "../context.js";
import type { CheckpointDeps } from "../deps.js";

const MAX_REUSED_CHARACTERS = 2_000_000;

export type Reusable = { readonly earlier: string } | { keep(answer: string): Promise<void> };

/** The answer that this caller got to the same question with the same access, or else a place for it. A write in the project clears both. */
export async function reusable(
  { store, now }: CheckpointDeps,
  party: Party,
  question: unknown,
  seconds: number,
): Promise<Reusable> {
  const key = sha256(canonicalJson([holderOf(party), party.caller.grant, question]));
  const earlier = await store.reuse.find(key);
  if (earlier !== undefined) return { earlier };
  const keep = await store.reuse.reserve({
    key,
    project: party.project,
    expiresAt: now() + Math.ceil(seconds * 1000),
  });
  return {
    keep: async (answer) => void (answer.length <= MAX_REUSED_CHARACTERS && (await keep(answer))),
  };
}
