import {
  coreFault,
  isPersonalProject,
  isPersonSpeaking,
  isTrustedOrigin,
  ProjectField,
  weakestOrigin,
} from "@keelson/core-contracts";
import type { z } from "zod";
import { lockProjects, type WriteContext } from "../deps.js";
import { createPersonRequiredFault, memoryFault } from "../faults.js";
import type { WriteReceipt } from "../model/receipt.js";
import { loadMemories, type StoredMemory } from "../model/records.js";
import { mayReview } from "../model/visibility.js";
import { listSiblingProjects } from "../reading/earlier-projects.js";
import { requireChangeableMemory } from "../reviewing/changeable.js";
import { CorrectionRequest, correct } from "../reviewing/correct.js";
import { type ManageRequest, manage, mayRetire } from "../reviewing/manage.js";
import { resolveProvenance } from "../writing/provenance.js";
import { cleanText, remember } from "../writing/remember.js";
import { getCurrentStatus, revise } from "../writing/revise.js";
import { isTeamId, MemoryScope, TEAM_FILE } from "./scope.js";
import { requireTeamMemory } from "./team-memories.js";
import { flagReceipt, isCustomers, requirePersonalProject } from "./write-scopes.js";
import { addTeamLine, createUnsharedFault, removeTeamLine } from "./write-team.js";

export const ScopedCorrection = CorrectionRequest.extend({
  scope: MemoryScope.optional().describe("Move it there."),
  project: ProjectField,
});
type ScopedCorrection = z.output<typeof ScopedCorrection>;

/** Changes a memory in any scope, and moves it if the request names another. */
export async function correctInScope(
  to: WriteContext,
  request: ScopedCorrection,
): Promise<WriteReceipt> {
  const { scope, project, ...correction } = request;
  const { id, action: _, reason, revision, ...changes } = correction;
  if (isTeamId(id))
    return flagReceipt(to, project, await changeTeamMemory(to, request), correction);
  const isOnlyMoved = scope && Object.values(changes).every((value) => value === undefined);
  const receipt: WriteReceipt = isOnlyMoved
    ? { id, outcome: "committed" as const }
    : await correct(to, correction);
  if (!scope || receipt.id === null || receipt.outcome !== "committed")
    return flagReceipt(to, project, receipt, correction);

  const memory = await requireChangeableMemory(to, receipt.id, isOnlyMoved ? revision : undefined);
  const moved = await moveMemory(to, memory, { scope, project, reason });
  return flagReceipt(
    to,
    project,
    { ...moved, ...(scope === "me" && { scope }), removed: receipt.removed },
    memory.body,
  );
}

async function moveMemory(
  to: WriteContext,
  read: StoredMemory,
  { scope, project: here, reason }: { scope: MemoryScope; project: string; reason?: string },
): Promise<WriteReceipt> {
  const { id } = read;
  const isPersonal = isPersonalProject(read.project);
  if (scope === (isPersonal ? "me" : "project"))
    return { id, outcome: "committed", duplicate: true };
  const isHere = isPersonal || (await listSiblingProjects(to, here)).includes(read.project);
  const project =
    scope === "me" ? requirePersonalProject(to, read.body.type) : isHere ? here : read.project;
  await lockProjects(to, [read.project, project]);
  const memory = await requireChangeableMemory(to, id, read.body.revision);
  const status = getCurrentStatus(memory, to.now());
  if (status !== "active")
    throw memoryFault("change_refused", `Cannot move ${id}: it is ${status}.`);
  if (isCustomers(to, memory)) throw createUnsharedFault("A customer's memory");
  const isProposal = scope === "me" && !isPersonSpeaking(to.caller);
  if (!isProposal && !mayRetire(to, memory, "forget"))
    throw createPersonRequiredFault(`edit --scope ${scope}`, id);

  const { origin, sensitivity, body } = memory;
  const { type, text, rationale, domain, people, metadata, validFrom, validUntil } = body;
  const said = { project, type, text, rationale, domain, metadata, validUntil, sensitivity };
  const later = validFrom > to.now() ? validFrom : undefined;
  const receipt = await (scope === "team"
    ? addTeamLine(to, { ...said, origin, validFrom: later })
    : remember(
        to,
        { ...said, people, validFrom, origin: isTrustedOrigin(origin) ? undefined : origin },
        { reason: reason ?? "Moved from another scope.", movedFrom: id },
      ));
  // A proposal takes nothing from the project.
  if (receipt.id === null || receipt.outcome !== "committed") return receipt;
  await revise(to, memory, "forget", `Moved to ${receipt.id}.`, { movedTo: receipt.id });
  // It may have joined a memory that said the same, which must lead erasure back to this one too.
  const [twin] = receipt.duplicate ? await loadMemories(to, [receipt.id]) : [];
  if (twin && !twin.body.movedFrom)
    await revise(to, twin, "corroborate", reason, { movedFrom: id });
  return receipt;
}

async function changeTeamMemory(to: WriteContext, given: ScopedCorrection): Promise<WriteReceipt> {
  const { value, removed } = await cleanText(given);
  const { id, scope = "team", project: _, action, reason, revision: __, ...asked } = value;
  const line = await requireTeamLineToChange(to, id, action);
  const { text = line.text, type = line.type ?? "fact" } = asked;
  const { rationale = action === "supersede" ? undefined : line.rationale } = asked;
  const said = { ...asked, project: line.project, text, type, rationale };
  const provenance = await resolveProvenance(to, said);
  // Words that stay keep their origin, unless the person has written all of them anew.
  const isRewritten =
    isPersonSpeaking(to.caller) && text !== line.text && (!rationale || asked.rationale);
  const origin = weakestOrigin(provenance.origin, isRewritten ? "user" : line.origin);
  const cleaned = removed.length > 0 && { removed };
  if (scope === "team")
    return { ...(await addTeamLine(to, { ...said, ...provenance, origin }, id)), ...cleaned };

  const project = scope === "me" ? requirePersonalProject(to, type) : line.project;
  const moved = { ...said, project, origin: isTrustedOrigin(origin) ? undefined : origin };
  const receipt = await remember(to, moved, { reason: reason ?? `Moved from ${TEAM_FILE}.` });
  if (receipt.outcome === "committed") await removeTeamLine(to, line);
  return { ...receipt, ...(scope === "me" && { scope }), ...cleaned };
}

/** As in the store, an agent may change only what nobody has trusted. */
async function requireTeamLineToChange(to: WriteContext, id: string, action: string) {
  const line = await requireTeamMemory(to, id);
  if (isTrustedOrigin(line.origin) && !mayReview(to.caller))
    throw createPersonRequiredFault(action, id);
  return line;
}

/** Like `manage`. Forgetting or expiring one of the team's memories removes its line. */
export async function manageInScope(to: WriteContext, request: ManageRequest): Promise<void> {
  const { action, ids } = request;
  const lines = [];
  for (const id of ids.filter(isTeamId)) lines.push(await requireTeamLineToChange(to, id, action));
  if (lines.length > 0 && action === "undo")
    throw coreFault(
      "invalid_input",
      `A line of ${TEAM_FILE} has its history in git, and cannot be undone here. Edit the file, or forget it.`,
    );
  await manage(to, { ...request, ids: ids.filter((id) => !isTeamId(id)) });
  for (const line of lines) await removeTeamLine(to, line);
}
