import { FULL_GRANT } from "@keelson/core-contracts";
import { ModelAnswered } from "@keelson/runs";
import type { ReadContext } from "../deps.js";
import { facet } from "../indexing/facets.js";
import { browse, listIndexedProjects, toIds } from "../indexing/find.js";
import { loadRecords, type StoredRecord } from "../model/records.js";
import { createNotFoundFault } from "../model/visibility.js";
import {
  ALLOWANCE_GIVEN,
  APP_EVENTS,
  type Attribution,
  type Attributor,
  createAttributor,
  scanAttributedEvents,
} from "./attribution.js";
import { findHeldAllowances } from "./given-allowances.js";
import { type ChosenPerson, resolvePerson } from "./person.js";
import {
  hasLabels,
  hasSelection,
  matchesFiling,
  type RecordSelection,
  resolveProject,
} from "./selection.js";

/** All that a selection covers. Redaction, export and `deleteAll` each start from one. */
export interface Choice {
  readonly selection: RecordSelection;
  /** The project that the choice keeps to, if it keeps to one. */
  readonly project?: string;
  /** The selection is a project and nothing else. */
  readonly isWholeProject: boolean;
  /** Memories, sources and messages, in any status. */
  readonly records: readonly StoredRecord[];
  /** Runs, apps' events, allowances, schedules, and whatever else was named by its id. */
  readonly others: readonly Pick<Attribution, "id" | "kind">[];
  readonly person?: ChosenPerson;
  /** Whether something has the selection's labels, whichever project it is in. */
  hasLabels(item: Attribution): boolean;
  readonly attributor: Attributor;
}

/** Finds what a selection covers. One with no id, label or project covers nothing. */
export async function chooseContent(
  from: ReadContext,
  selection: RecordSelection,
): Promise<Choice> {
  const { ids = [] } = selection;
  const project = resolveProject(from.caller, selection);
  const attributor = await createAttributor(from);

  const isByLabel = ids.length === 0 && hasSelection(selection);
  const records = await loadRecords(
    from,
    isByLabel ? await browseIds(from, selection, project) : ids,
  );
  const candidates = [...records.values()].map(attributor.attributeRecord);
  const allowances: Attribution[] = [];
  const runs = new Set<string | undefined>();
  for await (const item of scanOthers(from, attributor)) {
    if (item.project !== (project ?? item.project)) continue;
    if (item.kind === "run" && runs.has(item.stream)) continue;
    runs.add(item.stream);
    if (item.kind === "allowance") allowances.push(item);
    if (isByLabel && matchesFiling(selection, item))
      candidates.push({ ...item, content: undefined });
  }

  const person = selection.person
    ? await resolvePerson(from, selection.person, candidates)
    : undefined;
  const chosen = candidates.filter((item) => person?.owns(item) ?? true);
  const found = [
    ...chosen.filter(({ id }) => !records.has(id)).map(toOther),
    ...(await requireOthers(
      from,
      attributor,
      ids.filter((id) => !records.has(id)),
    )),
  ];
  const given = await findHeldAllowances(from, new Set(found.map(({ id }) => id)), allowances);
  return {
    selection,
    project,
    isWholeProject: selection.project !== undefined && !hasLabels(selection),
    records: chosen.flatMap(({ id }) => records.get(id) ?? []),
    others: [...new Map([...found, ...given.map(toOther)].map((one) => [one.id, one])).values()],
    person,
    hasLabels: (item) =>
      hasLabels(selection) && matchesFiling(selection, item) && (person?.owns(item) ?? true),
    attributor,
  };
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
  for (const project of only ? [only] : await listIndexedProjects(from))
    found.push(
      toIds((await browse(from, { project, facets, everyEndUser: true })).items).reverse(),
    );
  return found.flat();
}

async function* scanOthers(from: ReadContext, attributor: Attributor) {
  yield* scanAttributedEvents(from, attributor, [ALLOWANCE_GIVEN, APP_EVENTS, ModelAnswered.type]);
  const schedules = from.artifacts.list(from.reader, FULL_GRANT, {
    kind: "schedule",
    latest: true,
  });
  for await (const artifact of schedules) yield attributor.attributeArtifact(artifact);
}

/** A run or an allowance is erased as a whole stream. */
const toOther = ({ id, stream = id, kind }: Attribution) => ({
  id: kind === "run" || kind === "allowance" ? stream : id,
  kind,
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
