import { FULL_GRANT, toBatches } from "@keelson/core-contracts";
import type { EventKey, JournalEvent, ScanOptions, ScanRange } from "@keelson/event-store";
import { type Filing, UsageKept } from "@keelson/runs";
import { type Attribution, type Attributor, isRun } from "./attribution.js";
import type { PacedContext } from "./pacing.js";

/** Which part of the store to read. By default, all of it. */
export interface StoreScan extends Pick<ScanOptions, "onDamaged"> {
  readonly project?: string;
  /** Only what has been written since this position of the journal. */
  readonly after?: readonly number[];
  /** Whether to read an event. The attributor has learned its run by then. */
  isWanted?(key: EventKey): boolean;
}

/** Whether events of this type are what an erasure leaves behind, and so are never erased themselves. */
export const isErasureRecord = (type: string) =>
  type.startsWith("journal.") || type === UsageKept.type;

/** Reads every version of the artifacts, and then the events, each project's in order of time. */
export async function* scanStore(
  from: PacedContext,
  attributor: Attributor,
  { project, after, isWanted = () => true, onDamaged }: StoreScan,
): AsyncGenerator<Attribution> {
  const { journal, artifacts, reader } = from;
  for await (const filter of after ? listChangedArtifacts(from, after) : [{ project }])
    for await (const artifact of artifacts.list(reader, FULL_GRANT, filter)) {
      await from.pace();
      if (artifact.body !== undefined) yield attributor.attributeArtifact(artifact);
    }

  async function pick(keys: EventKey[]) {
    await attributor.learnRuns(keys.map(({ stream }) => stream));
    return keys.filter((key) => key.project === (project ?? key.project) && isWanted(key));
  }
  const projects = project ? [project] : await journal.projects(reader, FULL_GRANT);
  for (const range of after ? [{ after }] : projects.map((one) => ({ project: one })))
    yield* scanEvents(from, attributor, range, { pick, onDamaged });
}

export async function* scanEvents(
  from: PacedContext,
  attributor: Attributor,
  range: ScanRange,
  options: ScanOptions,
): AsyncGenerator<Attribution> {
  for await (const event of from.journal.scan(from.reader, range, options)) {
    await from.pace();
    await attributor.learnRuns(listRelatedRuns(event));
    yield attributor.attributeEvent(event);
  }
}

/** An app's event belongs to the run that it is correlated with, and a request of Keelson's own to the run that it names. */
const listRelatedRuns = ({ correlationId, payload }: JournalEvent) =>
  [correlationId, `${(payload as Filing | null)?.conversation}`].filter(isRun);

/** Each change to an artifact has an event, which is in its stream or names it. */
async function* listChangedArtifacts({ journal, reader }: PacedContext, after: readonly number[]) {
  const changed = new Set<string>();
  const pick = (keys: EventKey[]) => keys.filter(({ type }) => !isErasureRecord(type));
  for await (const { stream, artifacts } of journal.scan(reader, { after }, { pick }))
    for (const id of [stream, ...artifacts.map((artifact) => artifact.id)]) changed.add(id);
  for await (const ids of toBatches(changed, 200)) yield { ids };
}
