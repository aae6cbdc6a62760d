import { coreFault, isTrustedOrigin, weakestOrigin } from "@keelson/core-contracts";
import { type Cleaned, cleanForStorage, type Removed } from "@keelson/safety";
import { lockProjects, type ReadContext, type WriteContext } from "../deps.js";
import { memoryFault } from "../faults.js";
import { facet } from "../indexing/facets.js";
import { browseMemories } from "../indexing/find.js";
import { isProtected, type Witness } from "../knowing/witnesses.js";
import { resolveAudience, resolveLearnedAudience } from "../model/audience.js";
import type { MemoryBody } from "../model/kinds.js";
import { describesProject } from "../model/labels.js";
import type { WriteReceipt } from "../model/receipt.js";
import type { StoredMemory } from "../model/records.js";
import { isAuthor } from "../model/visibility.js";
import { resolveVoice } from "../people/links.js";
import {
  findReplacement,
  findTimeSaid,
  NO_REPLACEMENT,
  type Replacement,
  type ReplacementHints,
} from "../statements/find-replacement.js";
import { type Conflicts, findConflicts } from "./conflicts.js";
import { corroborate, findDuplicate } from "./corroborate.js";
import { findEarlierReceipt, storeReceipts } from "./idempotency.js";
import { findReviewReason, toWriteOutcome } from "./outcome.js";
import { resolveProvenance } from "./provenance.js";
import { requireMove, retireReplaced, revise } from "./revise.js";
import type { Statement } from "./statement.js";
import { type RecordDraft, requireStorable, writeMemory } from "./write.js";

/** Where a statement came from, and what it replaces. */
export interface RememberOptions {
  /** The memory that this one is to replace, and why. */
  readonly replaces?: StoredMemory;
  readonly reason?: string;
  /** The statement comes from a file, so its origin is `external` and it is not held for review. */
  readonly imported?: boolean;
  /** When Keelson itself is the caller: who said the statement, or which runs confirmed it. */
  readonly witnesses?: Witness[];
  /** The runs that the wording came from. Erasing any of them erases the memory. */
  readonly runs?: readonly string[];
  /** The memory in another scope that it is moved from. */
  readonly movedFrom?: string;
  /** What it contradicts, if the caller has found that out already. */
  readonly conflicts?: Conflicts;
  /** When it was said, if that was before now. */
  readonly saidAt?: number;
  readonly hints?: ReplacementHints;
}

/**
 * Stores a statement, or corroborates the memory that already says it. A person's statement retires
 * their earlier one on the same subject. The receipt says whether it waits for review, what it has
 * replaced, and what it seems to contradict.
 */
export async function remember(to: WriteContext, given: Statement, options: RememberOptions = {}) {
  return rememberCleaned(to, await cleanText(given), options);
}

export async function rememberCleaned(
  to: WriteContext,
  { value: statement, removed }: Cleaned<Statement>,
  options: RememberOptions,
) {
  requireStorable(to.caller, { ...statement, sensitivity: statement.sensitivity ?? "internal" });
  await lockProjects(to, [statement.project]);
  const earlier = await findEarlierReceipt(to, statement);
  if (earlier) return earlier;

  const { fresh, conflicts, replacement } = await draftMemory(to, statement, options);
  const duplicate = await findDuplicate(to, fresh, statement);
  const memory = duplicate
    ? await corroborate(to, duplicate, fresh)
    : await storeNewMemory(to, fresh, options, replacement);

  const receipt = buildReceipt(memory, {
    isDuplicate: duplicate !== undefined,
    conflicts,
    removed,
  });
  await storeReceipts(to, [{ statement, memory, receipt }]);
  return receipt;
}

export const buildReceipt = (
  { id, status, body }: StoredMemory,
  {
    isDuplicate,
    conflicts,
    removed,
  }: { isDuplicate?: boolean; conflicts: Conflicts; removed: Removed[] },
): WriteReceipt => ({
  id,
  ...toWriteOutcome(body.waiting),
  ...(isDuplicate && { duplicate: true }),
  ...(!isDuplicate &&
    status === "active" &&
    body.supersedes.length > 0 && { replaced: body.supersedes.slice(0, 3) }),
  ...(body.supersededBy !== undefined && { replacedBy: body.supersededBy }),
  ...conflicts.told,
  ...(removed.length > 0 && { removed }),
});

/** Cleans a write, and refuses one that has no text left. */
export async function cleanText<Write extends { text?: string }>(
  given: Write,
): Promise<Cleaned<Write>> {
  const { value, removed } = await cleanForStorage(given);
  const text = value.text?.trim();
  requireText(text, removed);
  return { value: { ...value, text }, removed };
}

export function requireText(text: string | undefined, removed: readonly Removed[]): void {
  if (text !== "") return;
  const what = removed.includes("private") ? "marked private" : "recalled from memory";
  throw memoryFault("nothing_to_store", `All of the text is ${what}, so nothing was stored.`);
}

export function requireValidTime({ validFrom, validUntil }: Partial<MemoryBody>): void {
  if (validFrom === undefined || validUntil === undefined || validFrom <= validUntil) return;
  throw coreFault("invalid_input", "validUntil must not be before the start of its valid time.");
}

export async function draftMemory(
  to: ReadContext,
  statement: Statement,
  {
    replaces,
    reason,
    imported,
    witnesses,
    runs = [],
    movedFrom,
    conflicts: known,
    saidAt,
    hints,
  }: RememberOptions,
) {
  const { caller } = to;
  const { project, text, type = "fact", rationale, role, domain, metadata } = statement;
  const speaker = { ...caller, entityId: witnesses?.[0]?.actor ?? caller.entityId };
  const { people, voice } =
    imported || witnesses?.[0]?.run
      ? { people: statement.people }
      : await resolveVoice({ ...to, caller: speaker }, statement);
  const {
    conversation = caller.conversation,
    validUntil,
    validFrom = Math.min(saidAt ?? to.now(), validUntil ?? Infinity),
  } = statement;
  const endUser = replaces ? replaces.body.endUser : caller.onBehalfOf?.endUser;
  const audience =
    replaces || endUser !== undefined
      ? replaces?.body.audience
      : witnesses
        ? resolveLearnedAudience(witnesses)
        : resolveAudience(caller, conversation);
  requireValidTime({ validFrom, validUntil });

  const {
    sources,
    origin: spoken,
    sensitivity,
  } = imported
    ? ({
        sources: [],
        origin: "external",
        sensitivity: statement.sensitivity ?? "internal",
      } as const)
    : await resolveProvenance(to, statement);
  // A model's new wording is derived from the text that it replaces, so it cannot have a stronger
  // origin.
  const origin = isTrustedOrigin(spoken)
    ? spoken
    : weakestOrigin(spoken, replaces?.origin ?? spoken);
  const claim = {
    project,
    text,
    type,
    endUser,
    voice,
    people,
    validFrom,
    validUntil,
    replaces: replaces?.id,
  };
  const speakers = witnesses ?? [{ actor: caller.entityId, conversation, origin, at: to.now() }];
  // Words that only an outsider had said before are not the speaker's own, whoever repeats them.
  const isRepeated = origin === "external" && speakers[0]?.heard !== "external";
  const said = { ...claim, role, metadata, audience, witnesses: speakers };
  const replacement =
    imported || isRepeated ? NO_REPLACEMENT : await findReplacement(to, said, hints);
  const conflicts = known ?? (await findConflicts(to, claim, { imported, replacement }));
  // A message can be learned from after one that was said later.
  const at = replaces && saidAt !== undefined ? findTimeSaid(replaces.body) : -Infinity;
  const replacedBy = replaces && at > validFrom ? { id: replaces.id, at } : replacement.replacedBy;
  const changesTrusted = replaces !== undefined && !replacedBy && isProtected(replaces);
  const write = {
    project,
    type,
    domain,
    changesTrusted,
    conflictsWithTrusted: conflicts.withTrusted,
  };

  const body: MemoryBody = {
    type,
    text,
    rationale,
    role,
    domain,
    people,
    voice,
    metadata,
    conversation,
    endUser,
    audience,
    validFrom,
    validUntil,
    conflicts: conflicts.ids,
    compatible: [],
    sources: [...sources, ...runs.map((id) => ({ id }))],
    witnesses: speakers,
    supersedes: [
      ...new Set(
        [...(replaces && !replacedBy ? [replaces] : []), ...replacement.replaced].map(
          ({ id }) => id,
        ),
      ),
    ],
    movedFrom,
    formerly: [],
    waiting: imported ? undefined : findReviewReason(caller, write),
    revision: 1,
    change: { action: "create", reason },
  };
  return {
    fresh: { id: to.ids("mem"), project, origin, sensitivity, body },
    conflicts,
    replacement: { ...replacement, replacedBy },
  };
}

const SAID_LATER = "A later statement took its place.";

async function storeNewMemory(
  to: WriteContext,
  fresh: RecordDraft<MemoryBody>,
  { replaces, reason }: RememberOptions,
  { replaced, replacedBy }: Replacement,
) {
  if (replaces) requireMove(to, replaces, "supersede");
  if (fresh.body.waiting) {
    if (describesProject(fresh.body.type)) await withdrawEarlierProposals(to, fresh);
    return writeMemory(to, { ...fresh, status: "candidate" });
  }
  const memory = await writeMemory(to, { ...fresh, status: "active" });
  const own = replaced.map(({ id }) => id);
  await retireReplaced(to, memory, replaces || own.length === 0 ? reason : SAID_LATER, own);
  if (!replacedBy) return memory;
  const ended = { supersededBy: replacedBy.id, validUntil: replacedBy.at };
  return revise(to, memory, "supersede", SAID_LATER, ended);
}

/** An agent that reports the project's state after every task leaves one review, not twenty. */
async function withdrawEarlierProposals(
  to: WriteContext,
  { project, body }: RecordDraft<MemoryBody>,
) {
  const facets = [[facet.type(body.type)], [facet.status("candidate")]];
  for (const earlier of await browseMemories(to, { project, facets })) {
    if (!isAuthor(to.caller, earlier) || earlier.body.endUser !== body.endUser) continue;
    await revise(to, earlier, "forget", "Its author proposed a newer one.");
  }
}
