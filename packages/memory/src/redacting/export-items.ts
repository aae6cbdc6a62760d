import { FULL_GRANT, toIso } from "@keelson/core-contracts";
import type { JournalEvent } from "@keelson/event-store";
import type { ReadContext } from "../deps.js";
import { splitPassages } from "../indexing/passages.js";
import { loadHistory, loadRecords, type StoredRecord } from "../model/records.js";
import { toItem } from "../reading/item.js";
import { type Choice, chooseContent, isWholeProject } from "./choose.js";
import { findDerivedMemories } from "./derived-memories.js";
import { paceReads } from "./pacing.js";
import { createMaskPlanner, type MaskedRecord, type MaskPlan } from "./plan-masks.js";
import { toCovered } from "./plan-pass.js";
import { countKeptByProject } from "./report.js";
import { hasLabels, type RecordSelection } from "./selection.js";

/** What a redaction of the same selection would erase, as the lines of a file. */
export interface SelectionExport {
  readonly lines: AsyncIterable<object>;
  /** How many records have the same labels in the projects that it leaves out, by project. */
  readonly elsewhere: Record<string, number>;
}

/** Exports the chosen memories, sources and messages as items that import reads, and the rest as it is stored. */
export async function exportItems(
  context: ReadContext,
  selection: RecordSelection,
): Promise<SelectionExport> {
  const from = paceReads(context);
  const choice = await chooseContent(from, selection);
  const derived = isWholeProject(choice) ? [] : await findDerivedMemories(from, choice);
  const records = [...choice.records, ...derived];
  const planner = createMaskPlanner(from, choice.attributor, choice);
  await planner.cover(toCovered(choice, derived, []));
  const { masked, kept }: MaskPlan = hasLabels(selection)
    ? await planner.plan()
    : { masked: new Map(), kept: new Map() };

  async function* listLines() {
    yield { keelson: "selection", ...selection, project: choice.project };
    for (const record of records) yield await toExportLine(from, record);
    for (const other of choice.others) yield* exportOther(from, other);
    for (const mention of masked.values()) yield* exportMention(from, mention);
  }
  const elsewhere = [...kept.values()].filter(({ reason }) => reason === "other_project");
  return { lines: listLines(), elsewhere: countKeptByProject(elsewhere) };
}

async function toExportLine(from: ReadContext, record: StoredRecord) {
  const item = toItem(record, from.now());
  if (record.kind === "message") return { ...item, report: record.body.report };
  if (record.kind === "source") {
    const earlier = (await loadHistory(from, record)).slice(0, -1);
    const history = earlier.map(({ createdAt, body }) => ({
      time: toIso(createdAt),
      text: body.text,
    }));
    return history.length > 0 ? { ...item, history } : item;
  }
  const history = (await loadHistory(from, record)).map(({ createdAt, status, body }) => {
    const { revision, change, text, rationale } = body;
    return { revision, time: toIso(createdAt), ...change, status, text, rationale };
  });
  return { ...item, sources: record.body.sources, history };
}

/** Yields an event, or the events of a stream such as a run, and an artifact such as a schedule. */
async function* exportOther(
  { journal, artifacts, reader }: ReadContext,
  { id }: Choice["others"][number],
) {
  const artifact = await artifacts.get(reader, FULL_GRANT, id);
  if (artifact?.body) {
    const { kind: type, project, createdAt, body: data } = artifact;
    yield { id, project, kind: "artifact", type, time: toIso(createdAt), data };
  }
  const event = (await journal.find(reader, FULL_GRANT, [id])).get(id);
  for await (const one of event ? [event] : journal.readStream(reader, FULL_GRANT, id))
    if (one.payload !== undefined) yield toEventLine(one);
}

const toEventLine = ({ id, project, type, stream, time, origin, payload: data }: JournalEvent) => {
  return { id, project, kind: "event", type, stream, time: toIso(time), origin, data };
};

/** Yields what names a person in a record that is not theirs. The rest of it may be about other people. */
async function* exportMention(
  from: ReadContext,
  { item: { id, project, stream }, spans }: MaskedRecord,
) {
  const record = (await loadRecords(from, [id])).get(id);
  const own = record && spans.get(record.body.text);
  if (record?.kind === "source" && own) {
    for (const passage of splitPassages(record.body.text))
      if (own.some(({ start, end }) => start < passage.end && end > passage.start))
        yield toItem(record, from.now(), passage);
  } else if (record && own) yield toItem(record, from.now());

  const others = [...spans].filter(([text]) => text !== record?.body.text);
  const excerpts = others.flatMap(([text, some]) =>
    some.map(({ start, end }) => text.slice(start, end)),
  );
  for (const text of new Set(excerpts)) yield { id, project, kind: "excerpt", stream, text };
}
