import type { Caller, Scope } from "@keelson/core-contracts";
import type { JournalEvent } from "@keelson/event-store";
import { payloadOf } from "@keelson/event-store";
import type { RecallHit, RunEntry, RunStores } from "@keelson/runs";
import { listResultTexts, RecallStep, readEntries, ToolStep } from "@keelson/runs";
import type { Seen } from "@keelson/safety";
import { HoldOpened } from "../events.js";
import { toMessageEvidence, toResultEvidence } from "../judging/evidence.js";

/** What reading a run's evidence needs. */
export interface RunHistoryDeps extends RunStores {
  /** The memories that a run's recall pointed at. */
  readRecalled?(caller: Caller, hits: RecallHit[]): Promise<Seen[]>;
}

/** One text that a run has put before its model, and where the journal has it. */
export interface JournaledText {
  /** Its event's place in the run, and its own place in that event. */
  readonly version: number;
  readonly part: number;
  /** The id of the record that holds it: its event, or a memory. */
  readonly source: string;
  /** For a result, the id of the event that holds its call. */
  readonly call?: string;
  /** Undefined for a memory that the caller cannot read. */
  read(): Promise<Seen | undefined>;
}

/** Lists the texts in some of a run's events, in order. */
export async function listJournaledTexts(
  deps: RunHistoryDeps,
  { caller, scope }: { caller: Caller; scope: Scope },
  events: readonly JournalEvent[],
): Promise<JournaledText[]> {
  return (await readEntries(deps, scope, events)).flatMap((entry): JournaledText[] => {
    const { id, version } = entry.event;
    const step = entry.kind === "result" ? entry.step : undefined;
    if (step?.kind === RecallStep.kind && step.finished?.outcome === "done")
      return RecallStep.result.parse(step.finished.result).hits.map((hit, part) => ({
        version,
        part,
        source: hit.id,
        read: async () => (await deps.readRecalled?.(caller, [hit]))?.[0],
      }));
    const place = { version, source: id, call: step?.proposalId };
    return toEvidence(entry).map((seen, part) => ({ ...place, part, read: async () => seen }));
  });
}

/** Texts that are this few events apart are read as one range, which also has their calls. */
const MAX_GAP = 8;

/** Reads the texts at some places in a run. One that is gone, or out of scope, is undefined. */
export async function readJournaledTexts(
  deps: RunHistoryDeps,
  { caller, scope, run }: { caller: Caller; scope: Scope; run: string },
  places: readonly Pick<JournaledText, "version" | "part">[],
): Promise<(Seen | undefined)[]> {
  const ranges: { from: number; to: number }[] = [];
  for (const { version } of places.toSorted((a, b) => a.version - b.version)) {
    const last = ranges.at(-1);
    if (last && version - last.to <= MAX_GAP) last.to = version;
    else ranges.push({ from: version, to: version });
  }
  const events: JournalEvent[] = [];
  for (const range of ranges)
    for await (const event of deps.journal.readStream(deps.database, scope, run, range))
      events.push(event);

  const texts = await listJournaledTexts(deps, { caller, scope }, events);
  const byPlace = new Map(texts.map((text) => [`${text.version} ${text.part}`, text]));
  const found: (Seen | undefined)[] = [];
  for (const { version, part } of places)
    found.push(await byPlace.get(`${version} ${part}`)?.read());
  return found;
}

function toEvidence(entry: RunEntry): Seen[] {
  const { id, origin } = entry.event;
  if (entry.kind === "message")
    return toMessageEvidence({ ...entry.message, role: entry.role, origin }, id);

  const held = payloadOf(HoldOpened, entry.event)?.held;
  if (held?.kind === "result")
    return toResultEvidence(
      { name: held.tool },
      { texts: [], isError: false, withheld: held.text },
      id,
    );

  if (entry.kind !== "result") return [];
  const { kind, proposal, finished, admitted } = entry.step;
  // The text of a withheld result is in its hold.
  if (kind !== ToolStep.kind || finished?.outcome !== "done" || admitted?.handle) return [];

  // A result still counts if its call has been erased.
  const call = ToolStep.proposal.safeParse(proposal).data ?? { name: "a tool" };
  const result = ToolStep.result.parse(finished.result);
  const read = {
    texts: listResultTexts(result),
    isError: result.isError,
    admission: admitted?.admission,
  };
  return toResultEvidence(call, read, id);
}
