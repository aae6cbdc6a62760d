import { type Allowed, allows, type Caller, type Grant, OWNER } from "@keelson/core-contracts";
import { z } from "zod";

/** The person who answered a hold or gave an allowance, and the key that they used. */
export const Approver = z.object({ actor: z.string(), keyId: z.string().optional() });
export type Approver = z.infer<typeof Approver>;

/** Reads what an entity may do now, through this key if one is given. */
export type ReadAccess = (entityId: string, keyId?: string) => Promise<Grant>;

export const toApprover = ({ entityId, keyId }: Caller): Approver => ({ actor: entityId, keyId });

/** Someone who is limited to some tools approves only those. A reviewer calls none, and approves for those who do. */
export const mayApproveTool = (tools: Allowed<string>, tool: string) =>
  tools.length === 0 || allows(tools, tool);

/** Whether someone could still approve this tool in this project. What they approved counts only while they could. */
export async function mayStillApprove(
  { readAccess }: { readAccess?: ReadAccess },
  approver: Approver | undefined,
  { project, tool }: { project: string; tool: string },
): Promise<boolean> {
  if (!readAccess || !approver) return true;
  if (approver.actor === OWNER.entityId && approver.keyId === undefined) return true;
  const { controls, projects, tools } = await readAccess(approver.actor, approver.keyId);
  return allows(controls, "approve") && allows(projects, project) && mayApproveTool(tools, tool);
}
