import type { Policy } from "@keelson/safety";
import type { CallContext } from "../context.js";
import type { CheckpointDeps } from "../deps.js";

/** Lists the projects whose own rules apply to a call: its project, and any that its client's repository has used. */
export async function listRulingProjects(
  { listUsedProjects }: CheckpointDeps,
  { definition }: Policy,
  { project, caller, folder, root = folder }: CallContext,
): Promise<string[]> {
  const named = Object.keys(definition.projects ?? {});
  // The folder of a gateway says nothing of its callers.
  const used = named.length > 0 && caller.workplace && root ? await listUsedProjects?.(root) : [];
  return named.filter((name) => name === project || used?.includes(name));
}
