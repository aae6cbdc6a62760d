import { installedKind, type ShelfDeps, shelfOf } from "@keelson/artifact-store";
import type { Reader } from "@keelson/database";
import { Workflow } from "./definition/workflow.js";
import type { Authored } from "./start.js";

export const WorkflowKind = installedKind("workflow", Workflow);

/** By `NAME`, or `NAME@VERSION`. */
export async function installedWorkflow(
  deps: ShelfDeps,
  name: string,
  project: string,
  reader?: Reader,
): Promise<Authored> {
  const { id, version, digest, origin, body } = await shelfOf(deps, WorkflowKind).find(
    name,
    project,
    reader,
  );
  return { workflow: body, origin, installed: { id, version, digest } };
}
