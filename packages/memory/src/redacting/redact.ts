import { buildTextSchema, coreFault, FULL_GRANT } from "@keelson/core-contracts";
import { redactPartsText } from "@keelson/database";
import { draft } from "@keelson/event-store";
import { extractContentTerms } from "@keelson/retrieval";
import { cleanForStorage } from "@keelson/safety";
import { z } from "zod";
import { lockProjects, type WriteContext } from "../deps.js";
import { memoryFault } from "../faults.js";
import { listIndexedProjects, search, toIds } from "../indexing/find.js";
import { refreshEntries } from "../indexing/reindex.js";
import { TextRedacted } from "../model/events.js";
import { WriteOutcome } from "../model/receipt.js";
import { loadRecords, type StoredRecord } from "../model/records.js";
import { createNotFoundFault } from "../model/visibility.js";
import { clipText, hasWords, measureCoverage } from "../text/sentences.js";
import { buildEnvelope } from "../writing/write.js";
import { findDerivedMemories, findQuotes, listWordings } from "./copies.js";
import { type ErasureHost, eraseRecords, findRelatedIds } from "./erase.js";
import { buildMasks, type CopiedPhrases } from "./masks.js";
import { BLOCK } from "./phrases.js";
import { hasSelection, RecordSelection, selectRecords } from "./selection.js";

/** What to redact and why. Without `confirm`, a host only previews it. */
export const RedactionRequest = RecordSelection.extend({
  text: buildTextSchema(1000)
    .refine((text) => text.trim().length >= 2 && hasWords(text), "must be a word or a phrase")
    .optional()
    .describe("Black out these words wherever they stand."),
  reason: buildTextSchema(1000).describe("Why. This is journaled."),
  confirm: z.boolean().optional().describe("Go ahead. Without it, you get a preview."),
});
export type RedactionRequest = z.output<typeof RedactionRequest>;

const Counts = z.record(z.string(), z.int());
const MAX_SHOWN = 20;

/** What a redaction erased and masked, or would if it were confirmed. */
export const RedactionResult = WriteOutcome.extend({
  erased: Counts.optional().describe("How many records go whole, by kind."),
  masked: Counts.optional().describe("How many stay with words blacked out, by kind."),
  preview: z
    .array(
      z.object({ id: z.string(), fate: z.enum(["erased", "masked", "kept"]), text: z.string() }),
    )
    .optional()
    .describe(
      `The first ${MAX_SHOWN} of each fate. What is kept is similar, and is not taken for a copy.`,
    ),
  scrubbed: z
    .boolean()
    .optional()
    .describe("False if SQLite's files were in use. A job then clears them."),
});
export type RedactionResult = z.infer<typeof RedactionResult>;

/**
 * Erases the selected records from every part, and blacks their words out of all
 * other records. For a preview, roll the transaction back.
 */
export async function redactRecords(
  to: WriteContext,
  host: ErasureHost,
  request: RedactionRequest,
) {
  const { ids = [], project, text } = request;
  if (!hasSelection(request) && text === undefined) {
    throw coreFault(
      "invalid_input",
      "ids must say what to redact, or else a person, conversation, end user, project or text.",
    );
  }
  if (text !== undefined && (ids.length > 0 || request.person)) {
    throw coreFault(
      "invalid_input",
      "text cannot go with ids or a person. Redact one, then the other.",
    );
  }
  const related = text === undefined ? await findRelatedIds(to, host, request) : [];
  await lockProjects(to, await listIndexedProjects(to));

  const chosen = text === undefined ? await selectRecords(to, request) : [];
  const isWhole =
    text === undefined &&
    project !== undefined &&
    !hasSelection({ ...request, project: undefined });
  const others = [...(await requireOtherRecords(to, ids, chosen)), ...related];
  const doomed = isWhole ? chosen : [...chosen, ...(await findDerivedMemories(to, chosen, others))];
  const copies: CopiedPhrases[] = isWhole ? [] : await findQuotes(to, chosen);
  for (const record of isWhole ? [] : doomed) {
    copies.push({ record, phrases: await listWordings(to, record, ids.includes(record.id)) });
  }
  const { mask, ...redaction } = buildMasks(copies, request);

  const signed = {
    actor: to.caller.entityId,
    reason: mask((await cleanForStorage(request.reason)).value),
  };
  const erase = (targets: string[], projects: string[] = []) =>
    eraseRecords(to, host, { ids: targets, projects, ...signed });
  const erased = await erase([...doomed.map(({ id }) => id), ...others], isWhole ? [project] : []);
  const struck = await redactPartsText(to.tx, host.parts, { ...redaction, ...signed });

  const changed = [...(await loadRecords(to, struck)).values()];
  const emptied = changed.filter(({ kind, body }) => kind === "memory" && !hasWords(body.text));
  const masked = changed.filter((record) => !emptied.includes(record));
  await erase(emptied.map(({ id }) => id));
  // Messages need no event here, because the journal has recorded the reason for each event that it
  // changed.
  const told = masked.flatMap((record) =>
    record.kind === "message"
      ? []
      : draft(TextRedacted, { reason: signed.reason }, buildEnvelope(to, record)),
  );
  await to.journal.append(to.tx, told);
  await refreshEntries(to, struck);
  if (erased.size + struck.length === 0) {
    throw memoryFault(
      "record_not_found",
      "Nothing that is stored matches, or it is redacted already.",
    );
  }

  const gone = [...doomed, ...emptied];
  // A project that has only runs has no memories to count, so its events are counted instead.
  const events = isWhole && gone.length === 0 ? erased.get("events") : undefined;
  return {
    erased: countByKind(gone, { "other records": (events ?? others).length }),
    masked: countByKind(masked, { events: struck.length - changed.length }),
    preview: [
      ...toPreview("erased", gone),
      ...toPreview("masked", masked),
      ...toPreview(
        "kept",
        await findSimilarRecords(
          to,
          chosen.filter(({ id }) => ids.includes(id)),
          struck,
        ),
      ),
    ],
  };
}

/**
 * Returns the ids that are not memory's own records. Throws unless each names an event or a stream,
 * such as a run.
 */
async function requireOtherRecords(
  { journal, tx }: WriteContext,
  ids: readonly string[],
  chosen: readonly StoredRecord[],
) {
  const rest = [...new Set(ids)].filter((id) => !chosen.some((record) => record.id === id));
  const events = await journal.find(tx, FULL_GRANT, rest);
  for (const id of rest) {
    const [first = events.get(id)] = (await journal.query(tx, FULL_GRANT, { stream: id, limit: 1 }))
      .items;
    if (first?.payload === undefined) throw createNotFoundFault(id);
  }
  return rest;
}

async function findSimilarRecords(
  from: WriteContext,
  named: readonly StoredRecord[],
  struck: readonly string[],
) {
  const similar: string[] = [];
  for (const {
    project,
    body: { text },
  } of named.slice(0, MAX_SHOWN)) {
    const query = text.slice(0, 1000);
    const { hits } = await search(from, { project, query, everyEndUser: true, limit: 5 });
    const records = await loadRecords(from, toIds(hits));
    const isClose = ({ id, start, end }: (typeof hits)[number]) =>
      measureCoverage(
        extractContentTerms(query),
        records.get(id)?.body.text.slice(start, end) ?? "",
      ) >= 0.5;
    similar.push(...toIds(hits.filter(isClose)).filter((id) => !struck.includes(id)));
  }
  return [...(await loadRecords(from, similar)).values()];
}

const PLURALS = { memory: "memories", source: "sources", message: "messages" };

function countByKind(records: readonly StoredRecord[], others: Record<string, number>) {
  const own = Object.entries(PLURALS).map(
    ([kind, plural]) => [plural, records.filter((record) => record.kind === kind).length] as const,
  );
  return Object.fromEntries([...own, ...Object.entries(others)].filter(([, count]) => count > 0));
}

function toPreview<Fate extends string>(fate: Fate, records: readonly StoredRecord[]) {
  return records.slice(0, MAX_SHOWN).map(({ id, body: { text } }) => {
    const from = Math.max(text.indexOf(BLOCK) - 40, 0);
    const line = text.slice(from).replace(/█{4,}/g, BLOCK.repeat(3));
    return { id, fate, text: (from > 0 ? "…" : "") + clipText(line, 120) };
  });
}
