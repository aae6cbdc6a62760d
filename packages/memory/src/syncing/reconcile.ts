import { FULL_GRANT } from "@keelson/core-contracts";
import type { ReadContext, WriteContext } from "../deps.js";
import { facet } from "../indexing/facets.js";
import { MemoryKind } from "../model/kinds.js";
import { describesProject } from "../model/labels.js";
import { isMemory, loadMemories, loadRecords, type StoredMemory } from "../model/records.js";
import { changeInSteps } from "../redacting/erase.js";
import { findReplacement, findTimeSaid, NO_REPLACEMENT } from "../statements/find-replacement.js";
import { findConflicts } from "../writing/conflicts.js";
import { getCurrentStatus, revise } from "../writing/revise.js";
import { writeMemory } from "../writing/write.js";
import {
  compareIds,
  compareTrust,
  foldDuplicates,
  foldNotes,
  listPeers,
  type StrangerTest,
} from "./fold-duplicates.js";
import { isOthers } from "./read-store.js";
import type { SharedEntry } from "./shared-record.js";
import { listUnreconciled, updateRows } from "./tables.js";

/*
 * The write path compares each new memory with the others in its store. Two that were written on different
 * laptops have not been compared, so that is done where they first meet, as ordinary revisions that travel on.
 */

/** Returns whether there was anything to compare. */
export async function reconcileArrivals(
  from: ReadContext,
  files: readonly (readonly SharedEntry[])[],
): Promise<boolean> {
  const ids = await listUnreconciled(from.reader);
  if (ids.length === 0) return false;
  const held = files.map((file) => new Set(file.map(({ id }) => id)));
  const areStrangers: StrangerTest = (a, b) =>
    a.id !== b.id && !held.some((file) => file.has(a.id) && file.has(b.id));
  const mixed = await listMixedProjects(from, held);

  async function reconcile(to: WriteContext, id: string) {
    const record = (await loadRecords(to, [id])).get(id);
    if (record?.kind === "source") return foldNotes(to, record);
    if (!isMemory(record)) return;
    await endMutualReplacement(to, record);
    await keepLatestOfType(to, record);
    for (const step of mixed.has(record.project) ? [foldDuplicates, compareClaims] : []) {
      const [memory] = await loadMemories(to, [id]);
      if (memory && isActive(to, memory)) await step(to, memory, areStrangers);
    }
  }
  await changeInSteps(from, ids, async (to, batch) => {
    for (const id of batch) await reconcile(to, id);
    await updateRows(to.tx, batch, { is_unreconciled: 0 });
  });
  return true;
}

/** The projects whose active memories no one file has all of. In any other, each has met the rest. */
async function listMixedProjects({ artifacts, reader }: ReadContext, held: readonly Set<string>[]) {
  const holders = new Map<string, readonly Set<string>[]>();
  const filter = { kind: MemoryKind.kind, latest: true, statuses: ["active"] };
  for await (const { id, project } of artifacts.list(reader, FULL_GRANT, filter))
    holders.set(
      project,
      (holders.get(project) ?? held).filter((file) => file.has(id)),
    );
  return new Set([...holders].flatMap(([project, files]) => (files.length > 0 ? [] : project)));
}

const isActive = ({ now }: ReadContext, memory: StoredMemory) =>
  getCurrentStatus(memory, now()) === "active";

/** Each laptop has settled a conflict the other way, which would leave neither side standing. */
async function endMutualReplacement(to: WriteContext, memory: StoredMemory) {
  const findReplacer = ({ status, body }: StoredMemory) =>
    (status === "superseded" && body.supersededBy) || [];
  const [other] = await loadMemories(to, [findReplacer(memory)].flat());
  if (!other || findReplacer(other) !== memory.id) return;
  for (const one of [memory, other]) {
    const reason = "Each of the two was chosen on another laptop.";
    const body = {
      ...one.body,
      ...{ supersededBy: undefined, validUntil: undefined, undo: undefined },
      supersedes: one.body.supersedes.filter((id) => id !== memory.id && id !== other.id),
      revision: one.body.revision + 1,
      change: { action: "undo", reason } as const,
    };
    const { id, project, origin, sensitivity } = one;
    await writeMemory(to, { id, project, origin, sensitivity, status: "active", body }, one);
  }
}

/** A project has one goal and one state. */
async function keepLatestOfType(to: WriteContext, memory: StoredMemory) {
  if (!describesProject(memory.body.type) || !isActive(to, memory)) return;
  const [latest, ...earlier] = (await listPeers(to, memory, facet.type(memory.body.type))).sort(
    (a, b) => compareTrust(a, b) || b.body.validFrom - a.body.validFrom || compareIds(a, b),
  );
  for (const old of latest ? earlier : []) await supersede(to, old, latest as StoredMemory);
}

function supersede(to: WriteContext, old: StoredMemory, { id, body }: StoredMemory) {
  const validUntil = Math.min(Math.max(old.body.validFrom, findTimeSaid(body)), to.now());
  const reason = "A later one was stored on another laptop.";
  return revise(to, old, "supersede", reason, { supersededBy: id, validUntil });
}

/** A person's later statement replaces their earlier one. Whatever else it contradicts is flagged. */
async function compareClaims(to: WriteContext, memory: StoredMemory, areStrangers: StrangerTest) {
  const { id, project, origin, body } = memory;
  // Two that are flagged already, such as the wordings of one memory, are for the user to settle.
  const isOpen = (other: StoredMemory) =>
    areStrangers(memory, other) &&
    !isOthers(other) &&
    !body.conflicts.includes(other.id) &&
    !other.body.conflicts.includes(id);
  const imported = origin === "external";
  const said = { ...body, project, validFrom: findTimeSaid(body), replaces: id };
  const replacement = imported ? NO_REPLACEMENT : await findReplacement(to, said);
  for (const old of replacement.replaced.filter(isOpen)) await supersede(to, old, memory);
  const [later] = await loadMemories(to, replacement.replacedBy ? [replacement.replacedBy.id] : []);
  if (later && isOpen(later)) return void (await supersede(to, memory, later));

  const found = await findConflicts(to, said, { imported, replacement });
  const rivals = (await loadMemories(to, found.ids)).filter(isOpen);
  if (rivals.length === 0) return;
  const conflicts = [...body.conflicts, ...rivals.map((other) => other.id)];
  await revise(to, memory, "corroborate", "It seems to contradict another laptop's.", {
    conflicts,
  });
}
