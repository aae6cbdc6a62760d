import { coreFault, Id, isPersonSpeaking } from "@keelson/core-contracts";
import { z } from "zod";
import { type ReadContext, transact } from "../deps.js";
import { memoryFault } from "../faults.js";
import { Item } from "../reading/item.js";
import { TEAM_FILE } from "./scope.js";
import { maskItems, readTeamMemories } from "./team-memories.js";
import { changeTrust, loadTrustedIds } from "./team-trust.js";
import { requireTeamFile } from "./write-team.js";

export const TrustRequest = z.strictObject({
  ids: z
    .array(Id)
    .max(50_000)
    .optional()
    .describe("The lines that you have read. Without them, it lists those that are not trusted."),
  revoke: z.boolean().optional().describe("Take back your trust in these lines, or in all."),
});

export const TrustResult = z.object({
  changed: z.int().describe("How many lines are now trusted, or no longer."),
  untrusted: z.array(Item),
  warning: z.string().optional(),
});

/** Lists the team's lines that are not trusted, after it has changed the trust in those that are named. */
export async function trustTeamLines(
  from: ReadContext,
  { ids = [], revoke }: z.output<typeof TrustRequest>,
): Promise<z.infer<typeof TrustResult>> {
  if (!isPersonSpeaking(from.caller))
    throw coreFault("permission_denied", "Only a person can trust the team's memories.");
  const { project } = requireTeamFile(from);
  const present = new Set((await readTeamMemories(from)).items.map(({ id }) => id));
  const missing = revoke ? undefined : ids.find((id) => !present.has(id));
  if (missing)
    throw memoryFault("revision_stale", `${TEAM_FILE} has no line ${missing} now. Read it again.`);

  const revoked = revoke && ids.length === 0 ? [...(await loadTrustedIds(from, project))] : ids;
  const change = revoke ? { revoked } : { trusted: ids };
  const changed =
    revoked.length > 0 ? await transact(from, (to) => changeTrust(to, project, change)) : 0;
  const { items, warning } = await readTeamMemories(from);
  const untrusted = await maskItems(items.filter(({ origin }) => origin === "external"));
  return { changed, untrusted, warning };
}
