import { allows, isTrustedOrigin } from "@keelson/core-contracts";
import type { ReadContext } from "../deps.js";
import { canConflict } from "../model/labels.js";
import { loadMemories } from "../model/records.js";
import { isReadable } from "../model/visibility.js";
import type { Item } from "../reading/item.js";
import { toRelatedMemory } from "../reading/related.js";
import { areRivals, listSearchWords, parseStatement } from "../statements/compare-statements.js";
import { findStatements } from "../statements/extract-statements.js";
import { findOnSubject } from "../statements/find-replacement.js";
import { findConflicts } from "../writing/conflicts.js";
import { openFileStatements } from "./file-statements.js";

/**
 * Marks each memory that contradicts a line of a file, and each personal one that this project has another rule for.
 * With `isBriefing` it also leaves out what a model should not be told: those personal ones, and what its client has loaded.
 */
export async function markScopes<Some extends Item>(
  from: ReadContext,
  project: string,
  items: readonly Some[],
  { isBriefing = false } = {},
): Promise<Some[]> {
  if (items.length === 0) return [];
  const files = openFileStatements(from, project);
  const marked: Some[] = [];
  for (const given of items) {
    const item = { ...given };
    if (item.kind === "memory" && item.status === "active" && item.endUser === undefined) {
      const lines = await files.findContradicted(item);
      if (lines.length > 0) item.contradicts = lines;
      if (item.scope === "me") await markOverridden(from, project, item);
    }
    const isDisputed = item.contradicts ?? item.conflicts;
    const isOmitted =
      isBriefing &&
      (item.overriddenBy || isLearnedAsPersonal(item) || (!isDisputed && files.isLoaded(item)));
    if (!isOmitted) marked.push(item);
  }
  return marked;
}

/** The personal memory speaks for such a message, since that is what gets corrected or forgotten. */
const isLearnedAsPersonal = ({ kind, role, origin, text }: Item) =>
  kind === "message" &&
  role === "user" &&
  isTrustedOrigin(origin) &&
  findStatements(text).some(({ isPersonal }) => isPersonal);

/** Only a person's word overrides a person's. What an agent or an outsider says against it is a conflict. */
async function markOverridden(from: ReadContext, project: string, item: Item): Promise<void> {
  const { text, type = "fact" } = item;
  if (!allows(from.caller.grant.projects, project) || !canConflict(type)) return;
  const { ids } = await findConflicts(from, { project, text, type, validFrom: from.now() });
  const onSubject = await findOnSubject(from, { project }, listSearchWords(parseStatement(text)));
  const others = onSubject.filter(
    ({ id, body }) => !ids.includes(id) && canConflict(body.type) && areRivals(text, body.text),
  );
  const rivals = [...(await loadMemories(from, ids)), ...others]
    .filter((memory) => isReadable(from.caller, memory) && memory.body.validFrom <= from.now())
    .map((memory) => toRelatedMemory(from, memory));
  const teams = (item.contradicts ?? []).flatMap(({ id, origin, text }) =>
    id ? { id, origin, text, status: "active" as const } : [],
  );
  const winner = [...rivals, ...teams].find(({ origin }) => isTrustedOrigin(origin));
  if (winner) item.overriddenBy = winner;
  else if (rivals.length > 0) item.conflicts = [...(item.conflicts ?? []), ...rivals.slice(0, 2)];
}
