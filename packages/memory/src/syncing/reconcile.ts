import { isDeepStrictEqual } from "node:util";
import { isTrustedOrigin } from "@keelson/core-contracts";
import type { ReadContext, WriteContext } from "../deps.js";
import { facet } from "../indexing/facets.js";
import { browseMemories } from "../indexing/find.js";
import { describesProject } from "../model/labels.js";
import { loadMemories, type StoredMemory } from "../model/records.js";
import { changeInSteps } from "../redacting/erase.js";
import { findConflicts } from "../writing/conflicts.js";
import { getCurrentStatus, revise } from "../writing/revise.js";
import { writeMemory } from "../writing/write.js";
import { joinSupport } from "./merge-contents.js";
import { isCustomers } from "./read-store.js";
import type { SharedEntry } from "./shared-record.js";
import { listUnreconciled, updateRows } from "./tables.js";

/*
 * The write path compares each new memory with the others in its store. Two that were written on different
 * laptops have not been compared, so that is done where they first meet, as ordinary revisions that travel on.
 */

/** Whether two memories have not been in one laptop's store before. */
type StrangerTest = (a: StoredMemory, b: StoredMemory) => boolean;

/** Returns whether there was anything to compare. */
export async function reconcileArrivals(
  from: ReadContext,
  files: readonly (readonly SharedEntry[])[],
): Promise<boolean> {
  const ids = await listUnreconciled(from.reader);
  const held = ids.length === 0 ? [] : files.map((file) => new Set(file.map(({ id }) => id)));
  const areStrangers: StrangerTest = (a, b) =>
    a.id !== b.id && !held.some((file) => file.has(a.id) && file.has(b.id));

  await changeInSteps(from, ids, async (to, batch) => {
    for (const id of batch)
      for (const step of [endMutualReplacement, keepLatestOfType, foldDuplicates, compareClaims]) {
        const [memory] = await loadMemories(to, [id]);
        if (memory && !isCustomers(memory)) await step(to, memory, areStrangers);
      }
    await updateRows(to.tx, batch, { is_unreconciled: 0 });
  });
  return ids.length > 0;
}

const isActive = ({ now }: ReadContext, memory: StoredMemory) =>
  getCurrentStatus(memory, now()) === "active";

/** The active memories with this facet, which travel as `memory` does. */
async function listPeers(to: WriteContext, memory: StoredMemory, wanted: string) {
  const facets = [[wanted], [facet.status("active")]];
  const found = await browseMemories(to, { project: memory.project, facets, openAt: to.now() });
  const isSecret = ({ sensitivity }: StoredMemory) => sensitivity === "secret";
  return found.filter((one) => !isCustomers(one) && isSecret(one) === isSecret(memory));
}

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

/** A person's before anyone else's, and then by id, so that every laptop chooses alike. */
const compareTrust = (a: StoredMemory, b: StoredMemory) =>
  Number(isTrustedOrigin(b.origin)) - Number(isTrustedOrigin(a.origin));
const compareIds = (a: StoredMemory, b: StoredMemory) => (a.id < b.id ? -1 : 1);

/** A project has one goal and one state. */
async function keepLatestOfType(to: WriteContext, memory: StoredMemory) {
  if (!describesProject(memory.body.type) || !isActive(to, memory)) return;
  const [latest, ...earlier] = (await listPeers(to, memory, facet.type(memory.body.type))).sort(
    (a, b) => compareTrust(a, b) || b.body.validFrom - a.body.validFrom || compareIds(a, b),
  );
  for (const old of latest ? earlier : []) await supersede(to, old, latest as StoredMemory);
}

function supersede(to: WriteContext, old: StoredMemory, { id, body }: StoredMemory) {
  const validUntil = Math.min(Math.max(old.body.validFrom, body.validFrom), to.now());
  const reason = "A later one was stored on another laptop.";
  return revise(to, old, "supersede", reason, { supersededBy: id, validUntil });
}

/** The same thing, remembered on two laptops, becomes one memory with the witnesses of both. */
async function foldDuplicates(to: WriteContext, memory: StoredMemory, areStrangers: StrangerTest) {
  if (!isActive(to, memory)) return;
  const twin = (await listPeers(to, memory, facet.says(memory.body.text))).find(
    (other) => areStrangers(memory, other) && isSameStatement(memory, other),
  );
  if (!twin) return;
  const [kept, folded] = [memory, twin].sort((a, b) => compareTrust(a, b) || compareIds(a, b)) as [
    StoredMemory,
    StoredMemory,
  ];
  await revise(to, folded, "forget", `${kept.id} says the same.`, { sameAs: kept.id });
  const { witnesses, ...links } = joinSupport(kept, folded);
  // What a less trusted writer gave must not become part of a memory that is trusted.
  const isPeer = isTrustedOrigin(folded.origin) || folded.origin === kept.origin;
  const { rationale = folded.body.rationale, type } = kept.body;
  const labels = { ...links, rationale, type: type === "fact" ? folded.body.type : type };
  await revise(to, kept, "corroborate", undefined, { witnesses, ...(isPeer && labels) });
  // A third laptop may have it too.
  const [again] = await loadMemories(to, [kept.id]);
  if (again) await foldDuplicates(to, again, areStrangers);
}

function isSameStatement(a: StoredMemory, b: StoredMemory): boolean {
  const types = [a.body.type, b.body.type];
  const hasTwoReasons =
    a.body.rationale && b.body.rationale && a.body.rationale !== b.body.rationale;
  return (
    a.sensitivity === b.sensitivity &&
    !hasTwoReasons &&
    (types[0] === types[1] || (types.includes("fact") && !types.some(describesProject))) &&
    (a.body.role === undefined || a.body.conversation === b.body.conversation) &&
    (["role", "domain", "metadata", "validUntil", "voice", "audience"] as const).every((label) =>
      isDeepStrictEqual(a.body[label], b.body[label]),
    )
  );
}

async function compareClaims(to: WriteContext, memory: StoredMemory, areStrangers: StrangerTest) {
  if (!isActive(to, memory)) return;
  const { id, project, origin, body } = memory;
  const claim = { ...body, project, replaces: id };
  const found = await findConflicts(to, claim, { imported: origin === "external" });
  const rivals = (await loadMemories(to, found.ids)).filter(
    (other) =>
      areStrangers(memory, other) &&
      !body.conflicts.includes(other.id) &&
      !other.body.conflicts.includes(id),
  );
  if (rivals.length === 0) return;
  const conflicts = [...body.conflicts, ...rivals.map((other) => other.id)];
  await revise(to, memory, "corroborate", "It seems to contradict another laptop's.", {
    conflicts,
  });
}
