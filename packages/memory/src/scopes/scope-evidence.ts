import { isPermitted } from "@keelson/core-contracts";
import type { Seen } from "@keelson/safety";
import type { ReadContext } from "../deps.js";
import { findEvidence, toEvidence } from "../reading/evidence.js";
import { listFilledPersonalProjects } from "./merge-scopes.js";
import { readTeamMemories } from "./team-memories.js";

/** Finds the checkpoint's evidence in all that a caller's model may have been told: a project's memory, its person's and its team's. */
export async function findScopedEvidence(
  from: ReadContext,
  project: string,
  wanted: Parameters<typeof findEvidence>[2],
): Promise<Seen[]> {
  if (!isPermitted(from.caller, "memory:read")) return [];
  const found: Seen[] = [];
  for (const one of [project, ...(await listFilledPersonalProjects(from))])
    found.push(...(await findEvidence(from, one, wanted)));

  const words = [
    ...new Set(
      wanted.values
        .join(" ")
        .toLowerCase()
        .match(/[\p{L}\p{N}]+/gu),
    ),
  ];
  const { items } = words.length > 0 ? await readTeamMemories(from, project) : { items: [] };
  for (const item of items) {
    const text = [item.text, item.rationale ?? []].flat().join("\n");
    const lower = text.toLowerCase();
    if (words.some((word) => lower.includes(word))) found.push(toEvidence({ ...item, text }));
  }
  return found;
}
