import { installedKind, type ShelfDeps, shelfOf } from "@keelson/artifact-store";
import type { Reader } from "@keelson/database";
import { Workflow } from "./definition/workflow.js";
import type { AuthoredWorkflow } from "./start-workflow.js";

/** The artifact kind of an installed workflow. */
export const WorkflowKind = installedKind("workflow", Workflow);

/** Finds `NAME` or `NAME@VERSION`, or throws `not_installed`. */
export async function findInstalledWorkflow(
  deps: ShelfDeps,
  name: string,
  project: string,
  reader?: Reader,
): Promise<AuthoredWorkflow> {
  const { id, version, digest, origin, body } = await shelfOf(deps, WorkflowKind).find(
    name,
    project,
    reader,
  );
  return { workflow: body, origin, installed: { id, version, digest } };
}
