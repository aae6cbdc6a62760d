import { sha256 } from "@keelson/core-contracts";
import { analyse } from "@keelson/retrieval";
import { type DataField, flattenFields, isUnder, REDACTED } from "../apps/fields.js";
import type { EventTypeDefinition } from "../apps/manifest.js";
import { type ReportedEvent, toJournalId } from "../reporting/reported-event.js";

/** The labels that an event is indexed under. The index can only find the events that have all of a given set. */
export const label = {
  app: (app: string) => `app ${app}`,
  type: (type: string) => `type ${type}`,
  family: (family: string) => `family ${family}`,
  subject: (subject: string) => `subject ${subject}`,
  session: (id: string) => `session ${id}`,
  endUser: (id: string) => `end user ${id}`,
  correlation: (id: string) => `correlation ${id}`,
  cause: (id: string) => `cause ${id}`,
  cites: (id: string) => `cites ${id}`,
  // A Set takes quadratic time over very long strings of one length.
  field: (path: string, value: string) =>
    `field ${path}\n${value.length > 1000 ? sha256(value) : value}`,
  word: (term: string) => `word ${term}`,
};

/** Hashes a label to the 52 bits that the index stores, which both databases and JavaScript represent exactly. */
export const hashLabel = (project: string, name: string) =>
  Number.parseInt(sha256(`${project}\n${name}`).slice(0, 13), 16);

type FieldRules = Pick<EventTypeDefinition, "searchable" | "redacted" | "cites">;

/** Lists the fields that a search may match. With no schema, as for Keelson's own events, every field is searchable. */
export const listSearchableFields = (schema: FieldRules | undefined, data: unknown): DataField[] =>
  flattenFields(data).filter(([path]) => !schema || isSearchable(schema, path));

export const isSearchable = ({ searchable, redacted }: FieldRules, path: string) =>
  !isUnder(path, redacted) && (!searchable || isUnder(path, searchable));

export const listCitedIds = ({ cites }: FieldRules, data: unknown): string[] =>
  cites.length === 0
    ? []
    : flattenFields(data).flatMap(([path, id]) =>
        cites.includes(path) && id !== "null" && id !== REDACTED ? id : [],
      );

/** Lists a type's prefixes, such as `shop` and `shop.order` for `shop.order.placed`. */
const listTypeFamilies = (type: string) =>
  [...type.matchAll(/\./g)].map(({ index }) => type.slice(0, index));

export function buildLabels(
  { event, app, type, data, session, endUser, attributes }: ReportedEvent,
  schema: FieldRules | undefined,
  termsOf = analyse,
): Set<string> {
  const { source, subject, correlationid, causationid } = attributes;
  const labels = new Set([
    label.app(app),
    label.type(type),
    ...listTypeFamilies(type).map(label.family),
  ]);
  const add = (name: (value: string) => string, value: unknown) =>
    value != null && labels.add(name(`${value}`));
  add(label.subject, subject);
  add(label.session, session);
  add(label.endUser, endUser);
  add(label.correlation, correlationid);
  add(label.cause, causationid);
  add(label.cause, causationid && toJournalId(event.project, source, `${causationid}`));
  for (const id of schema ? listCitedIds(schema, data) : [])
    add(label.cites, toJournalId(event.project, source, id));
  for (const term of termsOf(`${subject ?? ""}`)) labels.add(label.word(term));
  for (const [path, value] of listSearchableFields(schema, data)) {
    labels.add(label.field(path, value));
    for (const term of termsOf(value)) labels.add(label.word(term));
  }
  return labels;
}
