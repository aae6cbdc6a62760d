import { coreFault, isTrustedOrigin, isWithinCeiling, type Page } from "@keelson/core-contracts";
import { extractContentTerms, extractKeyTerms, type Hit } from "@keelson/retrieval";
import type { ReadContext } from "../deps.js";
import { browse } from "../indexing/find.js";
import { listSiblingProjects } from "../reading/earlier-projects.js";
import type { Item, RecallResult } from "../reading/item.js";
import { type ListRequest, listItems } from "../reading/list.js";
import { type RecallOptions, type RecallRequest, recall } from "../reading/recall.js";
import { measureCoverage, normaliseText } from "../text/sentences.js";
import { markScopes } from "./mark-scopes.js";
import { listPersonalProjects } from "./personal-projects.js";
import { MemoryScope } from "./scope.js";
import { maskItems, readTeamMemories } from "./team-memories.js";

export const ScopeFilter = MemoryScope.optional().describe("Only this scope.");

export type ScopedRecallOptions = RecallOptions & { onSimilar?(hits: readonly Hit[]): void };

type Scoped<Request> = Request & { readonly scope?: MemoryScope };
type Filters = Scoped<Partial<Omit<RecallRequest, "status" | "since">>> & {
  readonly status?: string;
  readonly since?: string | number;
  readonly knowledge?: boolean;
};

const isWanted = ({ scope, kind = "memory" }: Filters, one: MemoryScope) =>
  (scope ?? one) === one && kind === "memory";

/** The caller's personal projects that hold anything. Most callers have none, and then search nothing more. */
export async function listFilledPersonalProjects(from: ReadContext): Promise<string[]> {
  const filled: string[] = [];
  for (const project of listPersonalProjects(from.caller))
    if ((await browse(from, { project, limit: 1 })).items.length > 0) filled.push(project);
  return filled;
}

/** A line has a type, and no date or other label, so any other filter leaves it out. */
async function filterTeamMemories(from: ReadContext, project: string, filters: Filters) {
  const { type, status = "active", sensitivity = "internal" } = filters;
  const { person, conversation, metadata, since, until, asOf, knowledge } = filters;
  const isNarrowed = [person, conversation, metadata, since, until, asOf, knowledge].some(Boolean);
  const isOpen = status === "active" && isWithinCeiling(sensitivity, "internal") && !isNarrowed;
  if (!isOpen || !isWanted(filters, "team")) return { items: [] };
  const { items, warning } = await readTeamMemories(from, project);
  return { items: items.filter((item) => item.type === (type ?? item.type)), warning };
}

/** Adds the personal and the team's memories that bear on a question to a project's results, and marks them all. */
export async function addScopedResults(
  from: ReadContext,
  question: Scoped<RecallRequest>,
  own: readonly RecallResult[],
  options: ScopedRecallOptions & { isBriefing?: boolean } = {},
) {
  const { project, query, limit, scope = "project" } = question;
  const personal: RecallResult[] = [];
  for (const one of isWanted(question, "me") ? await listFilledPersonalProjects(from) : []) {
    const { results, stages } = await recall(from, { ...question, project: one }, options);
    personal.push(...results);
    options.onSimilar?.(stages.find(({ stage }) => stage === "vectors")?.candidates ?? []);
  }

  const terms = extractContentTerms(query);
  const measure = ({ text, rationale = "" }: Item) =>
    measureCoverage(terms, `${text} ${rationale}`);
  const { items, warning } = await filterTeamMemories(from, project, question);
  const keyTerms = items.length > 0 ? extractKeyTerms(query) : [];
  const matching = items.filter(
    ({ text, rationale = "" }) =>
      measureCoverage(keyTerms.length > 0 ? keyTerms : terms, `${text} ${rationale}`) > 0,
  );
  const team = await maskItems(sortByFit(matching, measure).slice(0, limit));

  const kept = scope === "project" ? own : [];
  const others = dropRepeats([...team.map((item) => ({ ...item, score: 0 })), ...personal], kept);
  const room = Math.max(limit - kept.length, Math.ceil(limit / 2));
  const best = sortByFit(await markScopes(from, project, others, options), measure).slice(0, room);
  const results = interleave(await markScopes(from, project, kept, options), best, measure);
  return { results: results.slice(0, limit), warning };
}

type Measure = (item: Item) => number;

const sortByFit = <Some extends Item>(items: readonly Some[], measure: Measure) =>
  items
    .map((item) => ({ item, fit: measure(item) + Number(isTrustedOrigin(item.origin)) / 1000 }))
    .sort((a, b) => b.fit - a.fit)
    .map(({ item }) => item);

/** Leaves out what an earlier memory says word for word, and as trustworthily. */
export function dropRepeats<Some extends Item>(items: readonly Some[], earlier: readonly Item[]) {
  const shown = earlier.filter(({ kind, status }) => kind === "memory" && status === "active");
  return items.filter((item) => {
    const isRepeat = shown.some(
      (other) =>
        normaliseText(other.text) === normaliseText(item.text) &&
        (item.rationale ?? other.rationale) === other.rationale &&
        (isTrustedOrigin(other.origin) || !isTrustedOrigin(item.origin)),
    );
    return !isRepeat && shown.push(item);
  });
}

/**
 * Scores from different collections cannot be compared, so another scope's memory goes before the first result that has
 * less of the query, and takes that one's score. A project's own memory wins a tie.
 */
function interleave(
  own: readonly RecallResult[],
  others: readonly RecallResult[],
  measure: Measure,
) {
  const results = [...own];
  for (const other of others) {
    const fit = other.overriddenBy ? -1 : measure(other);
    const isWorse = (one: RecallResult) =>
      one.overriddenBy || (one.kind === "memory" ? measure(one) < fit : measure(one) <= fit);
    // A record of work answers by what it is, and not by its words.
    const at = results.findIndex((one) => one.kind !== "work" && isWorse(one));
    const score = (results.at(at) ?? { score: Math.round(measure(other) * 1000) / 1000 }).score;
    results.splice(at < 0 ? results.length : at, 0, { ...other, score });
  }
  return results;
}

const TEAM_CURSOR = "team-";

/** Lists a project's items with its repository's other projects' and the caller's own, and then the team's. */
export async function listScopedItems(
  from: ReadContext,
  listing: Scoped<ListRequest>,
): Promise<Page<Item> & { warning?: string }> {
  const { project, limit, cursor, scope = "project" } = listing;
  const isInTeam = cursor?.startsWith(TEAM_CURSOR);
  const offset = isInTeam ? Number(cursor?.slice(TEAM_CURSOR.length)) : 0;
  if (!Number.isSafeInteger(offset) || offset < 0)
    throw coreFault("invalid_input", "cursor must be one that the last page gave.");
  const [first, ...siblings] = [
    ...(scope === "project" ? [project, ...(await listSiblingProjects(from, project))] : []),
    ...(isWanted(listing, "me") ? await listFilledPersonalProjects(from) : []),
  ];
  const stored =
    first === undefined || isInTeam
      ? { items: [], cursor: null }
      : await listItems(from, { ...listing, project: first }, siblings);

  const { items: team, warning } = await filterTeamMemories(from, project, listing);
  const end = stored.cursor ? 0 : offset + limit - stored.items.length;
  const items = [...stored.items, ...(await maskItems(team.slice(offset, end)))];
  return {
    items: await markScopes(from, project, items),
    cursor: stored.cursor ?? (end < team.length ? `${TEAM_CURSOR}${end}` : null),
    ...(warning && { warning }),
  };
}
