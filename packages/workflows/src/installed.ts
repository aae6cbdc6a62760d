import {
  createInstalledStore,
  defineInstalledKind,
  type InstalledStoreDeps,
} from "@keelson/artifact-store";
import type { Reader } from "@keelson/database";
import { Workflow } from "./definition/workflow.js";
import type { AuthoredWorkflow } from "./start-workflow.js";

/** The artifact kind of an installed workflow. */
export const WorkflowKind = defineInstalledKind("workflow", Workflow);

/** Finds `NAME` or `NAME@VERSION`, or throws `not_installed`. */
export async function findInstalledWorkflow(
  deps: InstalledStoreDeps,
  name: string,
  project: string,
  reader?: Reader,
): Promise<AuthoredWorkflow> {
  const { id, version, digest, origin, body } = await createInstalledStore(deps, WorkflowKind).find(
    name,
    project,
    reader,
  );
  return { workflow: body, origin, installed: { id, version, digest } };
}
