import { isDeepStrictEqual } from "node:util";
import {
  buildTextSchema,
  coreFault,
  highestSensitivity,
  Id,
  isTrustedOrigin,
  weakestOrigin,
} from "@keelson/core-contracts";
import { z } from "zod";
import type { WriteContext } from "../deps.js";
import { createPersonRequiredFault, memoryFault } from "../faults.js";
import { isProtected } from "../knowing/witnesses.js";
import type { WriteReceipt } from "../model/receipt.js";
import type { StoredMemory } from "../model/records.js";
import { createNotFoundFault, isReadable, mayReview } from "../model/visibility.js";
import { commitQuoted } from "../quoting/commit-quoted.js";
import { listEarlierProjects } from "../reading/earlier-projects.js";
import { areRivals } from "../statements/compare-statements.js";
import { normaliseText } from "../text/sentences.js";
import { findConflicts } from "../writing/conflicts.js";
import { findSameWording } from "../writing/corroborate.js";
import { findReviewReason } from "../writing/outcome.js";
import { resolveProvenance } from "../writing/provenance.js";
import { cleanText, remember, requireValidTime } from "../writing/remember.js";
import {
  getCurrentStatus,
  type MemoryChanges,
  requireMove,
  retireReplaced,
  revise,
} from "../writing/revise.js";
import { type Statement, StatementFields } from "../writing/statement.js";
import { requireStorable } from "../writing/write.js";
import { lockRecords, requireChangeableMemory } from "./changeable.js";

export const CorrectionRequest = z.strictObject({
  id: Id.describe("The memory to change."),
  action: z
    .enum(["correct", "supersede", "edit"])
    .default("correct")
    .describe("correct: it was wrong. supersede: things changed. edit: rewording or labels."),
  reason: buildTextSchema(1000).optional().describe("Why it changes."),
  revision: z.int().optional().describe("Only if it is still at this revision."),
  ...StatementFields.partial().shape,
  text: StatementFields.shape.text.optional().describe("What it should say."),
  rationale: z
    .union([z.literal(""), StatementFields.shape.rationale.unwrap()])
    .optional()
    .describe("Why it is so now. Empty clears it, as new text does."),
  keepRationale: z.boolean().optional().describe("The old rationale still holds."),
  type: StatementFields.shape.type.unwrap().optional().describe("Labels that are left out stay."),
  sensitivity: StatementFields.shape.sensitivity.unwrap().optional().describe("Who may recall it."),
});
export type CorrectionRequest = z.output<typeof CorrectionRequest>;

/** Changes what a memory says. A change that needs a person becomes a candidate to replace it. */
export async function correct(to: WriteContext, given: CorrectionRequest): Promise<WriteReceipt> {
  const { value, removed } = await cleanText(given);
  const { id, action, reason, revision, keepRationale, ...asked } = value;
  if (asked.text === undefined && action !== "edit") {
    throw coreFault(
      "invalid_input",
      `text is required to ${action} a memory. For labels alone, edit it.`,
    );
  }
  if (keepRationale && asked.rationale !== undefined)
    throw coreFault(
      "invalid_input",
      "keepRationale cannot go with rationale. Give one or the other.",
    );
  await lockRecords(to, [id]);
  const memory = await requireChangeableMemory(to, id, revision);
  if (!isReadable(to.caller, memory) && memory.status !== "forgotten")
    throw createNotFoundFault(id);
  if (memory.status === "candidate" && !mayReview(to.caller))
    throw createPersonRequiredFault("edit", id);
  await requireOwnProject(to, memory);

  const statement = completeStatement(to, memory, {
    ...asked,
    rationale: chooseRationale(memory, value),
  });
  const receipt = await (action === "supersede"
    ? commitQuoted(to, statement, { replaces: memory, reason })
    : reword(to, memory, statement, value));
  return { ...receipt, ...(removed.length > 0 && { removed }) };
}

/** A repository only reads a project that it has left. New words there would reach whoever stayed. */
async function requireOwnProject(to: WriteContext, { id, project }: StoredMemory) {
  const earlier = await listEarlierProjects(to);
  if (!earlier.some((one) => one.project === project && one.until !== undefined)) return;
  throw memoryFault(
    "change_refused",
    `${id} is in project ${project}, which this repository only reads. Store a new memory instead.`,
  );
}

/** The old rationale was given for the old statement, so it stays only while that is merely reworded. */
function chooseRationale(
  { body }: StoredMemory,
  { action, text = body.text, rationale, keepRationale }: CorrectionRequest,
): string | undefined {
  if (rationale !== undefined) return rationale || undefined;
  const isSame =
    action === "edit"
      ? !areRivals(text, body.text)
      : action === "correct" && normaliseText(text) === normaliseText(body.text);
  return (keepRationale ?? isSame) ? body.rationale : undefined;
}

/**
 * Fills in what a correction left out from the stored memory. Only a person may loosen its
 * sensitivity or domain.
 */
function completeStatement(
  { caller }: WriteContext,
  { project, sensitivity: level, body }: StoredMemory,
  asked: Partial<Statement>,
): Statement {
  const {
    text = body.text,
    type = body.type,
    people = body.people,
    metadata = body.metadata,
  } = asked;
  const { sensitivity = level, domain = body.domain } = asked;
  return {
    ...asked,
    project,
    text,
    type,
    people,
    metadata,
    ...(mayReview(caller)
      ? { sensitivity, domain }
      : { sensitivity: highestSensitivity(level, sensitivity), domain: body.domain ?? domain }),
  };
}

/** A correction or an edit, which keeps the memory's id. */
async function reword(
  to: WriteContext,
  memory: StoredMemory,
  statement: Statement,
  asked: CorrectionRequest,
) {
  const { id, body: was } = memory;
  const move = asked.action === "edit" || memory.status === "candidate" ? "edit" : "correct";
  requireMove(to, memory, move);
  requireStorable(to.caller, {
    ...memory,
    ...statement,
    sensitivity: statement.sensitivity ?? "internal",
  });

  const changes = await computeChanges(to, memory, statement, move);
  const said = { ...was, ...changes };
  // A memory that was expired before its start has an inverted time range. Only a changed range is
  // checked, so that it can still be relabelled.
  if (said.validFrom !== was.validFrom || said.validUntil !== was.validUntil)
    requireValidTime(said);
  const conflicts = await findConflicts(to, { ...said, project: memory.project, replaces: id });
  const receipt = { id, outcome: "committed", ...conflicts.told } as const;

  const stored: MemoryChanges = { ...was, origin: memory.origin, sensitivity: memory.sensitivity };
  const fields = Object.keys(changes) as (keyof MemoryChanges)[];
  if (fields.every((field) => isDeepStrictEqual(changes[field], stored[field]))) {
    return { ...receipt, duplicate: true } as const;
  }
  const trust = {
    project: memory.project,
    changesTrusted: isProtected(memory),
    conflictsWithTrusted: conflicts.withTrusted,
  };
  if (
    findReviewReason(to.caller, { ...said, ...trust }) ||
    findReviewReason(to.caller, { ...was, ...trust })
  ) {
    const { validFrom, validUntil } = said;
    return remember(
      to,
      { ...statement, validFrom, validUntil },
      { replaces: memory, reason: asked.reason },
    );
  }
  await findSameWording(to, memory.project, said);
  const revised = await revise(to, memory, move, asked.reason, {
    ...changes,
    conflicts: conflicts.ids,
  });
  if (revised.status === "active" && said.type !== was.type)
    await retireReplaced(to, revised, asked.reason);
  return receipt;
}

async function computeChanges(
  to: WriteContext,
  memory: StoredMemory,
  statement: Statement,
  move: "edit" | "correct",
): Promise<MemoryChanges> {
  const { version, body: was } = memory;
  const { text, type, people, metadata, domain, rationale } = statement;
  const { validFrom = was.validFrom, validUntil = was.validUntil } = statement;
  const { sources, origin: spoken, sensitivity } = await resolveProvenance(to, statement);
  const labels = { text, type, people, metadata, domain, sensitivity, validFrom, validUntil };

  // New wording takes the writer's origin only if the writer is a person. A model's wording is also
  // derived from the old text.
  const isReworded = text !== was.text;
  const origin =
    isReworded && isTrustedOrigin(spoken) ? spoken : weakestOrigin(spoken, memory.origin);
  if (!isReworded) {
    const cited = statement.sources ? { sources } : {};
    const isSame = rationale === was.rationale && !statement.sources && !statement.origin;
    return { ...labels, ...cited, rationale, origin: isSame ? memory.origin : origin };
  }

  const own = {
    origin,
    witnesses: [{ actor: to.caller.entityId, origin, at: to.now() }],
    compatible: [],
  };
  if (move === "edit")
    return { ...labels, ...own, rationale, ...(statement.sources && { sources }) };

  const now = to.now();
  const from = statement.validFrom ?? now;
  return {
    ...labels,
    ...own,
    sources,
    rationale,
    validFrom: from,
    validUntil: getCurrentStatus(memory, now) === "stale" ? statement.validUntil : validUntil,
    formerly: [...was.formerly, { version, until: Math.min(from, was.validUntil ?? from) }],
  };
}
