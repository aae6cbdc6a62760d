import { FULL_GRANT, toBatches } from "@keelson/core-contracts";
import { type EventKey, payloadOf } from "@keelson/event-store";
import { ModelAnswered, RunStarted, UserMessage } from "@keelson/runs";
import type { ReadContext } from "../deps.js";
import { facet } from "../indexing/facets.js";
import { browse, listIndexedProjects, toIds } from "../indexing/find.js";
import { loadRecords, type StoredRecord } from "../model/records.js";
import { createNotFoundFault } from "../model/visibility.js";
import { readChatRun } from "../reading/stored-turns.js";
import { addMovedIds } from "../scopes/moved-memories.js";
import {
  ALLOWANCE_GIVEN,
  type Attribution,
  type Attributor,
  createAttributor,
  isAppEvent,
  isRun,
} from "./attribution.js";
import { findHeldAllowances } from "./given-allowances.js";
import type { PacedContext } from "./pacing.js";
import { type ChosenPerson, createPersonMatcher, resolvePerson, toNamesKey } from "./person.js";
import { scanEvents } from "./scan-store.js";
import {
  hasLabels,
  hasSelection,
  matchesFiling,
  type RecordSelection,
  resolveProject,
} from "./selection.js";

/** A selection, with its project and its person worked out. */
export interface Criteria {
  readonly selection: RecordSelection;
  /** The project that the choice keeps to, if it keeps to one. */
  readonly project?: string;
  readonly person?: ChosenPerson;
}

/** All that a selection covers. Redaction, export and `deleteAll` each start from one. */
export interface Choice extends Criteria {
  /** Memories, sources and messages, in any status. */
  readonly records: readonly StoredRecord[];
  /** Runs, a person's messages in shared runs, apps' events, allowances, schedules, and whatever else was named by its id. */
  readonly others: readonly Pick<Attribution, "id" | "kind" | "endUser">[];
  readonly attributor: Attributor;
}

/** Whether the selection is a project and nothing else. */
export const isWholeProject = ({ selection }: Criteria) =>
  selection.project !== undefined && !hasLabels(selection);

/** Returns a test of whether something has the selection's labels, whichever project it is in. */
export function createLabelTest({ selection, person }: Criteria) {
  const matcher = person && createPersonMatcher(person);
  return (item: Attribution) =>
    hasLabels(selection) && matchesFiling(selection, item) && (matcher?.owns(item) ?? true);
}

/** Finds what a selection covers. One with no id, label or project covers nothing. */
export async function chooseContent(
  from: PacedContext,
  selection: RecordSelection,
): Promise<Choice> {
  const { ids = [] } = selection;
  const project = resolveProject(from.caller, selection);
  const attributor = await createAttributor(from);

  const isByLabel = ids.length === 0 && hasSelection(selection);
  const records = await loadInBatches(
    from,
    isByLabel
      ? await browseIds(from, selection, project)
      : [...(await addMovedIds(from, ids)), ...(await listChatMessages(from, ids))],
  );
  const candidates: Attribution[] = [];
  const named = new Map<string, Attribution>();
  async function consider(item: Attribution) {
    candidates.push(item);
    if (selection.person) named.set(toNamesKey(item), item);
    await from.pace();
  }
  for (const record of records.values()) await consider(attributor.attributeRecord(record));
  if (isByLabel)
    for await (const item of findOthers(from, attributor, { selection, project }))
      if (item.project === (project ?? item.project) && matchesFiling(selection, item))
        await consider({ ...item, content: undefined });

  const person = selection.person
    ? await resolvePerson(from, selection.person, [...named.values()])
    : undefined;
  const matcher = person && createPersonMatcher(person);
  const chosen: Attribution[] = [];
  const sharedRuns = new Set<string | undefined>();
  for (const item of candidates) {
    if (matcher?.owns(item) ?? true) chosen.push(item);
    else if (item.isOwnWords) sharedRuns.add(item.stream);
    await from.pace();
  }
  // A run in which nobody else spoke is theirs, with its replies and its calls.
  const widen = (item: Attribution): Attribution =>
    item.kind === "message" && !sharedRuns.has(item.stream) ? { ...item, kind: "run" } : item;
  const found = [
    ...chosen.filter(({ id }) => !records.has(id)).map((item) => toOther(widen(item))),
    ...(await requireOthers(
      from,
      attributor,
      ids.filter((id) => !records.has(id)),
    )),
  ];
  return {
    selection,
    project,
    person,
    records: chosen.flatMap(({ id }) => records.get(id) ?? []),
    others: await addHeldAllowances(from, attributor, found),
    attributor,
  };
}

export async function loadInBatches(from: PacedContext, ids: Iterable<string>) {
  const records = new Map<string, StoredRecord>();
  for await (const some of toBatches(new Set(ids), 100))
    for (const [id, record] of await loadRecords(from, some)) records.set(id, record);
  return records;
}

/** Adds the allowances that go with these runs, and lists each thing once. */
export async function addHeldAllowances(
  from: PacedContext,
  attributor: Attributor,
  others: Choice["others"],
): Promise<Choice["others"]> {
  const ids = others.map(({ id }) => id);
  const given = (await findHeldAllowances(from, attributor, ids)).map(toOther);
  return [...new Map([...others, ...given].map((one) => [one.id, one])).values()];
}

/** Lists the memories, sources and messages that have the selection's end user and conversation, oldest first. */
async function browseIds(
  from: ReadContext,
  { endUser, conversation }: RecordSelection,
  only: string | undefined,
): Promise<string[]> {
  const facets = [
    ...(conversation ? [[facet.conversation(conversation)]] : []),
    ...(endUser ? [[facet.endUser(endUser)]] : []),
  ];
  const found: string[][] = [];
  for (const project of only ? [only] : await listIndexedProjects(from)) {
    const pages: string[][] = [];
    let cursor: string | undefined;
    do {
      const page = await browse(from, { project, facets, everyEndUser: true, limit: 1000, cursor });
      pages.push(toIds(page.items));
      cursor = page.cursor ?? undefined;
    } while (cursor);
    found.push(pages.flat().reverse());
  }
  return found.flat();
}

/** Lists the messages that these runs at the gateway put in their end users' memory. */
async function listChatMessages(from: PacedContext, ids: readonly string[]): Promise<string[]> {
  const found: string[] = [];
  for (const run of ids.filter(isRun)) {
    const first = { stream: run, limit: 1 };
    const [start] = (await from.journal.query(from.reader, FULL_GRANT, first)).items;
    const { endUser, conversation } = payloadOf(RunStarted, start) ?? {};
    if (!start || endUser === undefined || conversation === undefined) continue;
    const filed = await browseIds(from, { endUser, conversation }, start.project);
    for (const record of (await loadInBatches(from, filed)).values())
      if (record.kind === "message" && readChatRun(record.body.ref) === run) found.push(record.id);
  }
  return found;
}

/** Whether an event stands for something that is erased whole: a run, an allowance, an app's event or a request of Keelson's own. */
const standsForOther = ({ type, stream }: EventKey) =>
  isRun(stream) && !isAppEvent(type) && type !== ALLOWANCE_GIVEN
    ? type === RunStarted.type
    : isAppEvent(type) || type === ALLOWANCE_GIVEN || type === ModelAnswered.type;

/** Finds at least those runs, allowances, apps' events, requests and schedules that have the selection's labels, and for a person what users said in runs. */
async function* findOthers(
  from: PacedContext,
  attributor: Attributor,
  { selection: { endUser, conversation, person }, project }: Criteria,
): AsyncGenerator<Attribution> {
  const { journal, artifacts, reader } = from;
  const isWanted = (key: EventKey) =>
    standsForOther(key) ||
    (person !== undefined && isRun(key.stream) && key.type === UserMessage.type);
  const pick = (keys: EventKey[]) =>
    keys.filter((key) => key.project === (project ?? key.project) && isWanted(key));

  if (person !== undefined || (endUser === undefined && conversation === undefined)) {
    for (const one of project ? [project] : await journal.projects(reader, FULL_GRANT))
      yield* scanEvents(from, attributor, { project: one }, { pick });
  } else {
    const filed = conversation ? { conversations: [conversation] } : { endUser, conversations: [] };
    const runs = new Set<string>();
    for await (const item of scanEvents(from, attributor, filed, { pick })) {
      const isFiled = matchesFiling(conversation ? { conversation } : { endUser }, item);
      if (item.kind === "run" && item.stream && isFiled) runs.add(item.stream);
      yield item;
    }
    // These take their labels from their runs.
    for (const range of runs.size > 0
      ? [{ conversations: [...runs] }, { correlatedWith: [...runs] }]
      : [])
      yield* scanEvents(from, attributor, range, { pick });
  }

  const schedules = artifacts.list(reader, FULL_GRANT, {
    kind: "schedule",
    latest: true,
  });
  for await (const artifact of schedules) yield attributor.attributeArtifact(artifact);
}

/** A run or an allowance is erased as a whole stream. */
export const toOther = ({ id, stream = id, kind, endUser }: Attribution) => ({
  id: kind === "run" || kind === "allowance" ? stream : id,
  kind,
  endUser,
});

/** Throws unless each id names an event, or a stream such as a run, that has not been erased. */
async function requireOthers(
  { journal, reader }: ReadContext,
  { attributeEvent }: Attributor,
  ids: readonly string[],
): Promise<Choice["others"]> {
  const events = await journal.find(reader, FULL_GRANT, ids);
  const found: Choice["others"][number][] = [];
  for (const id of ids) {
    const { items } = await journal.query(reader, FULL_GRANT, { stream: id, limit: 1 });
    const [first = events.get(id)] = items;
    if (first?.payload === undefined) throw createNotFoundFault(id);
    found.push({ id, kind: first.id === id ? "event" : attributeEvent(first).kind });
  }
  return found;
}
