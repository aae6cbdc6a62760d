import {
  buildTextSchema,
  coreFault,
  Id,
  isPersonSpeaking,
  isTrustedOrigin,
  ProjectName,
} from "@keelson/core-contracts";
import { z } from "zod";
import type { WriteContext } from "../deps.js";
import { memoryFault } from "../faults.js";
import type { StoredMemory } from "../model/records.js";
import { isAuthor } from "../model/visibility.js";
import { findCurrentConflicts } from "../reading/conflict-marks.js";
import { getCurrentStatus, type MemoryChanges, retireReplaced, revise } from "../writing/revise.js";
import { lockRecords, requireChangeableMemory } from "./changeable.js";
import { correct } from "./correct.js";
import { locateWaiting } from "./waiting.js";

export const ReviewRequest = z.strictObject({
  action: z.enum(["list", "accept", "reject"]).default("list").describe("What to do."),
  ids: z.array(Id).max(1000).optional().describe("The memories to accept or reject."),
  all: z.boolean().optional().describe("In place of ids: everything that waits."),
  project: ProjectName.optional().describe("Only this project. By default, every one."),
  text: buildTextSchema(10_000).optional().describe("Accept one memory with this wording instead."),
  conflicts: z
    .enum(["replace", "compatible"])
    .optional()
    .describe(
      "Supersede what it contradicts, or say that both hold. By default both stay, flagged.",
    ),
  reason: buildTextSchema(1000).optional().describe("Why."),
  revision: z.int().optional().describe("Only if it is still at this revision."),
});
export type ReviewRequest = z.output<typeof ReviewRequest>;

/** Accepts or rejects all of the memories, or none. Returns their ids. */
export async function decideReview(to: WriteContext, review: ReviewRequest): Promise<string[]> {
  const { action, all, text, reason, revision } = review;
  if (Boolean(all) === Boolean(review.ids?.length)) {
    throw coreFault(
      "invalid_input",
      `ids must name the memories to ${action}, or else all be set.`,
    );
  }
  const ids = [
    ...new Set(
      review.ids?.length
        ? review.ids
        : (await locateWaiting(to, review.project)).map(({ id }) => id),
    ),
  ];
  if (text !== undefined && (ids.length !== 1 || action !== "accept")) {
    throw coreFault("invalid_input", "text goes with accepting one memory.");
  }

  await lockRecords(to, ids);
  for (const id of ids) {
    const memory = await requireChangeableMemory(to, id, revision);
    if (action === "accept") await accept(to, memory, review);
    else if (memory.status !== "rejected") await revise(to, memory, "reject", reason);
  }
  return ids;
}

async function accept(
  to: WriteContext,
  read: StoredMemory,
  { text, conflicts, reason }: ReviewRequest,
) {
  const { caller } = to;
  const isPerson = isPersonSpeaking(caller);
  if (!isPerson && isAuthor(caller, read) && read.status !== "active")
    throw createOwnWriteFault(read.id);
  if (text !== undefined) await correct(to, { id: read.id, action: "edit", text, reason });
  const memory = await requireChangeableMemory(to, read.id);
  const { id, body } = memory;

  // A model that holds a person's key can accept its own wording, but that does not make the
  // wording `reviewed`.
  const mayVouch = isPerson || !isAuthor(caller, memory);
  const origin = isTrustedOrigin(memory.origin) || !mayVouch ? memory.origin : "reviewed";
  const status = getCurrentStatus(memory, to.now());
  if (status === "active" && origin === memory.origin && !conflicts) {
    if (!isTrustedOrigin(origin) && text === undefined) throw createOwnWriteFault(id);
    return;
  }

  const rivals = ((await findCurrentConflicts(to, [memory])).get(id) ?? [])
    .filter((rival) => rival.status === "active")
    .map((rival) => rival.id);
  const changes: MemoryChanges = {
    origin,
    ...(status === "stale" && { validUntil: undefined }),
    ...(conflicts === "replace" && { supersedes: [...body.supersedes, ...rivals] }),
    ...(conflicts === "compatible" && { compatible: [...body.compatible, ...rivals] }),
  };
  await retireReplaced(to, await revise(to, memory, "accept", reason, changes), reason);
}

const createOwnWriteFault = (id: string) =>
  memoryFault(
    "own_write",
    `A model cannot accept what it wrote. Ask the user to run: keelson accept ${id}`,
  );
