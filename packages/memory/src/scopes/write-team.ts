import {
  coreFault,
  isPersonSpeaking,
  isTrustedOrigin,
  isWithinCeiling,
  type Origin,
  requirePermission,
  type Sensitivity,
  servesCustomer,
} from "@keelson/core-contracts";
import { lockProjects, type ReadContext, type WriteContext } from "../deps.js";
import { memoryFault } from "../faults.js";
import { SENSITIVE_DOMAINS } from "../model/labels.js";
import type { WriteReceipt } from "../model/receipt.js";
import { mayReview } from "../model/visibility.js";
import { hasConflictMarkers } from "../text/markdown-blocks.js";
import { requireStorable } from "../writing/write.js";
import { TEAM_FILE } from "./scope.js";
import { editTeamFile, formatTeamLine, parseTeamFile, type TeamStatement } from "./team-format.js";
import { findTeamFile, readTeamLines } from "./team-memories.js";
import { changeTrust } from "./team-trust.js";

/** A statement for the team, with the labels that decide whether it may be shared. Its text must be clean already. */
export interface TeamWrite extends TeamStatement {
  readonly project: string;
  readonly origin: Origin;
  readonly sensitivity: Sensitivity;
  readonly domain?: string;
  readonly validFrom?: number;
  readonly validUntil?: number;
  readonly metadata?: object;
}

export function requireTeamFile(from: ReadContext, project = from.caller.workplace?.project) {
  const { workplace } = from.caller;
  if (servesCustomer(from.caller)) throw createUnsharedFault("A customer's memory");
  const found = findTeamFile(from, project);
  if (found && workplace && project !== undefined) return { ...found, workplace, project };
  throw coreFault(
    "invalid_input",
    `The team's memory is ${TEAM_FILE} in a project's own git repository. Work in that folder, and name no other project.`,
  );
}

export const createUnsharedFault = (what: string) =>
  memoryFault("not_shareable", `${what} cannot leave its project. Use the scope project.`);

/** Adds a line, perhaps in place of another. It is trusted only if a reviewer gives words that are trusted. */
export async function addTeamLine(
  to: WriteContext,
  write: TeamWrite,
  replaced?: string,
): Promise<WriteReceipt> {
  requireShareable(to, write);
  const added = formatTeamLine(write);
  const [{ id } = { id: undefined }] = parseTeamFile(added);
  if (id === undefined) throw coreFault("invalid_input", "text must have words.");
  const isNew = await changeTeamFile(to, write.project, replaced === id ? undefined : replaced, {
    id,
    line: added,
  });
  if (isPersonSpeaking(to.caller) && mayReview(to.caller) && isTrustedOrigin(write.origin))
    await changeTrust(to, write.project, { trusted: [id] });
  return { id, outcome: "committed", scope: "team", ...(!isNew && { duplicate: true }) };
}

function requireShareable(to: WriteContext, write: TeamWrite): void {
  requireStorable(to.caller, write);
  if (!isWithinCeiling("internal", write.sensitivity))
    throw createUnsharedFault(`What is ${write.sensitivity}, or rests on what is,`);
  if (SENSITIVE_DOMAINS.includes(write.domain ?? ""))
    throw createUnsharedFault(`A memory about ${write.domain}`);
  const label = (["validFrom", "validUntil", "metadata"] as const).find(
    (one) => write[one] !== undefined,
  );
  if (label)
    throw coreFault(
      "invalid_input",
      `${label} has no place in ${TEAM_FILE}. Say it in the text, or use the scope project.`,
    );
}

export async function removeTeamLine(
  to: WriteContext,
  { id, project }: Record<"id" | "project", string>,
) {
  await changeTeamFile(to, project, id);
}

/** Returns whether it has added the line, which the file may have had already. */
async function changeTeamFile(
  to: WriteContext,
  project: string,
  removedId: string | undefined,
  added?: { id: string; line: string },
): Promise<boolean> {
  requirePermission(to.caller, "memory:write");
  await lockProjects(to, [project]);
  const { file, problem, workplace } = requireTeamFile(to, project);
  if (problem) throw memoryFault("change_refused", problem);
  if (hasConflictMarkers(file.text))
    throw memoryFault("change_refused", `${TEAM_FILE} has a merge conflict. Resolve that first.`);

  const lines = readTeamLines(file);
  const removed = lines.filter(({ id }) => id === removedId);
  const fresh = added && !lines.some(({ id }) => id === added.id) ? added : undefined;
  if (!fresh && removed.length === 0) return false;
  const text = editTeamFile(file.text, removed, fresh);
  if (fresh && !parseTeamFile(text).some(({ id }) => id === fresh.id))
    throw memoryFault(
      "change_refused",
      `${TEAM_FILE} ends in an open code block or comment, or in a list of things not to do. Close that, or add a heading after it.`,
    );
  // If a merge brings the line back, it is not the user's word again.
  if (removedId) await changeTrust(to, project, { revoked: [removedId] });
  await to.files?.writeTeamFile(workplace, text);
  return fresh !== undefined;
}
