import { redactPartsText } from "@keelson/database";
import { draft } from "@keelson/event-store";
import type { ReadContext, WriteContext } from "../deps.js";
import { refreshEntries } from "../indexing/reindex.js";
import { TextRedacted } from "../model/events.js";
import { loadRecords } from "../model/records.js";
import { hasWords } from "../text/sentences.js";
import { buildEnvelope } from "../writing/write.js";
import { changeInSteps, type ErasureHost, eraseRecords } from "./erase.js";
import { type MaskedRecord, type MaskPlan, toMask } from "./plan-masks.js";

type SpansById = ReadonlyMap<string, MaskedRecord["spans"]>;

/** Blacks out what the plan says, in short transactions, and erases each memory that has no words left. */
export async function applyMasks(
  from: ReadContext,
  host: ErasureHost,
  { masked }: MaskPlan,
  reason: string,
): Promise<void> {
  const spansById = groupSpans(masked);
  await changeInSteps(from, [...masked.keys()], (to, batch) => {
    const runs = batch.flatMap((id) => findRun(masked.get(id)) ?? []);
    return maskRecords(to, host, [...batch, ...new Set(runs)], spansById, reason);
  });
}

export async function maskRecords(
  to: WriteContext,
  host: ErasureHost,
  ids: readonly string[],
  spansById: SpansById,
  reason: string,
) {
  const struck = await redactPartsText(to.tx, host.parts, {
    ids,
    actor: to.caller.entityId,
    reason,
    selectMask(id) {
      const spans = spansById.get(id);
      return spans && toMask(spans);
    },
  });

  const changed = [...(await loadRecords(to, struck)).values()];
  const emptied = changed.flatMap(({ id, kind, body }) =>
    kind === "memory" && !hasWords(body.text) ? id : [],
  );
  if (emptied.length > 0) await eraseRecords(to, host, emptied, reason);
  // Messages need no event here, because the journal has recorded the reason for each event that it
  // changed.
  const told = changed.flatMap((record) =>
    record.kind === "message" || emptied.includes(record.id)
      ? []
      : draft(TextRedacted, { reason }, buildEnvelope(to, record)),
  );
  await to.journal.append(to.tx, told);
  await refreshEntries(to, struck);
}

const findRun = (record?: MaskedRecord) =>
  record?.item.kind === "run" ? record.item.stream : undefined;

/** Gives each record its spans, and each run those of all its events, for a job that repeats their strings. */
function groupSpans(masked: MaskPlan["masked"]): SpansById {
  const byId = new Map([...masked].map(([id, { spans }]) => [id, spans]));
  for (const record of masked.values()) {
    const run = findRun(record);
    if (run === undefined) continue;
    const ofRun = byId.get(run) ?? new Map();
    for (const [text, some] of record.spans) ofRun.set(text, some);
    byId.set(run, ofRun);
  }
  return byId;
}
