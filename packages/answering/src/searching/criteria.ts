import {
  AppId,
  buildLocalInstantSchema,
  type Caller,
  coreFault,
  getErrorMessage,
  isPermitted,
  Name,
  OWN_APP,
  ProjectField,
  parse,
  requireScope,
  runWithTimeLimit,
  servesCustomer,
  TimeZone,
} from "@keelson/core-contracts";
import { analyse } from "@keelson/retrieval";
import { z } from "zod";
import { BUILT_IN } from "../apps/built-in.js";
import { declaresField } from "../apps/declares-field.js";
import { TypeName } from "../apps/manifest.js";
import type { HistoryDeps } from "../deps.js";
import { historyFault } from "../faults.js";
import { isSearchable, label } from "../indexing/labels.js";
import type { EntrySelection } from "../indexing/select-entries.js";

const MAX_LABELS = 64;

/** An event must meet every condition that is given. */
export const EventSearchFilter = z.strictObject({
  project: ProjectField,
  app: AppId.optional().describe(`Only this app's. Keelson's own are found only as ${OWN_APP}'s.`),
  type: TypeName.optional().describe("Only this type."),
  family: TypeName.overwrite((start) => start.replace(/\.$/, ""))
    .optional()
    .describe("Only the types that start with this and a dot."),
  since: z.string().optional().describe("Only from this ISO time or date on."),
  until: z.string().optional().describe("Only up to this one."),
  timeZone: TimeZone.optional().describe("Whose days are meant, if not this machine's."),
  subject: z.string().max(1000).optional().describe("Only with this subject."),
  session: Name.optional().describe("Only with this sessionid."),
  correlation: Name.optional().describe("Only with this correlationid."),
  cause: Name.optional().describe("Only what the event with this id caused."),
  endUser: Name.optional().describe("Only this end user's."),
  fields: z
    .record(
      Name,
      z.union(
        [z.string(), z.number(), z.boolean(), z.null()],
        "must be text, a number, true, false or null",
      ),
    )
    .optional()
    .describe("Only with exactly these values in its data."),
  words: z.string().max(1000).optional().describe("Only with all of these words, in any form."),
  phrase: z.string().max(1000).optional().describe("Only with these words in a row."),
  regex: z
    .string()
    .max(500)
    .optional()
    .describe("Only with a value that this RE2 pattern matches."),
});
export type EventSearchFilter = z.output<typeof EventSearchFilter>;

/** A filter that has been checked against one caller's scope, and translated into index labels. */
export interface SearchCriteria extends EntrySelection {
  readonly filter: EventSearchFilter;
  /** The search is for Keelson's own events, which are not in this index and are read from the journal. */
  readonly isOwn: boolean;
  /** Conditions that the index cannot check. Each must hold for at least one of an event's values. */
  readonly tests: readonly ((value: string) => boolean)[];
}

export async function buildCriteria(
  deps: HistoryDeps,
  caller: Caller,
  filter: EventSearchFilter,
): Promise<SearchCriteria> {
  const { project, app, timeZone, fields = {} } = filter;
  const { grant, onBehalfOf } = caller;
  requireScope(caller, project);
  if (app === OWN_APP) requireOwnEventsAccess(caller);
  else await requireSearchable(deps, filter, Object.keys(fields));

  const [words, phrase] = [parseSearchTerms(filter, "words"), parseSearchTerms(filter, "phrase")];
  const named = (
    ["cause", "correlation", "subject", "session", "endUser", "type", "family", "app"] as const
  ).flatMap((name) => {
    const value = filter[name];
    return value === undefined ? [] : label[name](value);
  });
  const onlyShared = !onBehalfOf && !isPermitted(caller, "events:read");
  const session = onlyShared && servesCustomer(caller) ? caller.conversation : undefined;
  const labels = [
    ...Object.entries(fields).map(([path, value]) => label.field(path, `${value}`)),
    ...[...new Set([...words, ...phrase])].map(label.word),
    ...(onBehalfOf ? [label.endUser(onBehalfOf.endUser)] : []),
    ...(session === undefined ? [] : [label.session(session)]),
    ...named,
  ];
  if (labels.length > MAX_LABELS)
    throw coreFault("invalid_input", `A search may have at most ${MAX_LABELS} words and values.`);

  const period = z.object({
    since: buildLocalInstantSchema("start", timeZone).optional(),
    until: buildLocalInstantSchema("end", timeZone).optional(),
  });
  const { since, until } = parse(period, filter);
  const hasPhrase = (value: string) =>
    ` ${analyse(value).join(" ")} `.includes(` ${phrase.join(" ")} `);
  return {
    filter,
    project,
    labels,
    since,
    before: until === undefined ? undefined : until + 1,
    sensitivity: grant.sensitivity,
    isOwn: app === OWN_APP,
    onlyShared,
    tests: [
      ...(phrase.length > 1 ? [hasPhrase] : []),
      ...(filter.regex === undefined ? [] : [await compileMatcher(filter.regex)]),
    ],
  };
}

/**
 * Requires a key with no limit by domain or end user, because a run's events repeat what it
 * recalled and carry neither label.
 */
export function requireOwnEventsAccess(caller: Caller) {
  if (isPermitted(caller, "events:read") && caller.grant.domains === "all" && !caller.onBehalfOf)
    return;
  throw coreFault(
    "scope_denied",
    "Keelson's own events need events:read, with a key that is open to every domain and end user.",
  );
}

function parseSearchTerms(filter: EventSearchFilter, name: "words" | "phrase"): string[] {
  const terms = analyse(filter[name] ?? "");
  if (filter[name] === undefined || terms.length > 0) return terms;
  throw coreFault(
    "invalid_input",
    `${name} must have a word in it. For other characters, use regex.`,
  );
}

async function compileMatcher(pattern: string) {
  const { RE2JS } = await import("re2js");
  try {
    const compiled = runWithTimeLimit(
      300,
      () => RE2JS.compile(pattern),
      () => new Error("it is too complex."),
    );
    return (value: string) => compiled.test(value);
  } catch (cause) {
    throw coreFault(
      "invalid_input",
      `regex must be in RE2's syntax, with no lookaround or backreference: ${getErrorMessage(cause)}`,
      { cause },
    );
  }
}

/** Refuses a field that is not indexed, because a search on it would silently match nothing. */
export async function requireSearchable(
  { schemas, database }: HistoryDeps,
  { app, type, family }: EventSearchFilter,
  paths: readonly string[],
) {
  if (paths.length === 0) return;
  const isMeant = (one: { type: string; app?: string }) =>
    one.type === (type ?? one.type) &&
    one.type.startsWith(family ? `${family}.` : "") &&
    (one.app ?? app) === (app ?? one.app);
  const meant = [...(await schemas.all(database)), ...BUILT_IN].filter(isMeant);
  const closed = paths.find((path) => {
    const naming = meant.filter(({ schema }) => declaresField(schema, path));
    const deciding = naming.length > 0 ? naming : meant;
    return deciding.length > 0 && !deciding.some((one) => isSearchable(one, path));
  });
  if (closed !== undefined)
    throw historyFault(
      "field_not_searchable",
      `${closed} is not searchable. See: keelson apps list`,
    );
}
