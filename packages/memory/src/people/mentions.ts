import type { Caller } from "@keelson/core-contracts";
import { mayKnowRelationship, type Person } from "@keelson/core-contracts";
import { z } from "zod";
import { normaliseText } from "../text/sentences.js";
import { findCallerPerson, type PeopleDirectory, PersonLink, toPersonLink } from "./directory.js";
import { findPossibleNames, type NameSpan } from "./names.js";

/** A known person that a query is about, and the words that refer to them. */
export const PersonMention = PersonLink.extend({
  as: z.string().describe('The words that mean them, such as "my sister".'),
});
export type PersonMention = z.infer<typeof PersonMention>;

type NamedPerson = NameSpan & { readonly person: Person };

/** The known people whom a text names. */
export function findNamedPeople(
  directory: PeopleDirectory,
  text: string,
  isQuery = false,
): NamedPerson[] {
  const found: NamedPerson[] = [];
  for (const span of findPossibleNames(text, isQuery)) {
    const person = span.start >= (found.at(-1)?.end ?? 0) && directory.findByName(span.text);
    if (person) found.push({ ...span, person });
  }
  return found;
}

const SELF = /\bmy\b|(?<=\b(?:am|do|did|have|was) )I\b|(?<=\babout )me\b/gi;
const MAX_PEOPLE = 10;

/**
 * Finds the people that a query is about: by name, as "my", or through a relationship that the
 * caller may see.
 */
export function findMentions(
  directory: PeopleDirectory,
  caller: Caller,
  query: string,
): PersonMention[] {
  const self = findCallerPerson(directory, caller);
  const selves = [...query.matchAll(SELF)].flatMap(({ 0: text, index: start }) =>
    self ? { text, start, end: start + text.length, person: self } : [],
  );

  const found: NamedPerson[] = [];
  // The count is bounded because relationships form cycles, so the paths through "my friend's
  // friend's …" multiply.
  function follow(from: NamedPerson): void {
    if (found.length === MAX_PEOPLE) return;
    found.push(from);
    const [gap] = /^my$/i.test(from.text) ? [" "] : (/^['’]s? /.exec(query.slice(from.end)) ?? []);
    if (gap === undefined) return;
    for (const { relation, to, sensitivity } of from.person.relationships) {
      const person = directory.findById(to);
      if (!person || !mayKnowRelationship(caller, [from.person, person], sensitivity)) continue;
      const end = findRelationEnd(query, from.end + gap.length, relation);
      if (end) follow({ ...from, text: query.slice(from.start, end), end, person });
    }
  }

  for (const named of [...selves, ...findNamedPeople(directory, query, true)]) follow(named);
  return found.map(({ person, text }) => ({ ...toPersonLink(person), as: text }));
}

/** If the query has this relation or its plural at `start`, returns where it ends. */
function findRelationEnd(query: string, start: number, relation: string): number | undefined {
  const end = start + relation.length;
  if (normaliseText(query.slice(start, end)) !== normaliseText(relation)) return undefined;
  const [plural] = /^s?(?![\p{L}\p{N}])/u.exec(query.slice(end)) ?? [];
  return plural === undefined ? undefined : end + plural.length;
}

/** Appends the mentioned people's other names to the query. */
export function appendNames(
  directory: PeopleDirectory,
  query: string,
  mentions: readonly PersonMention[],
) {
  const names = mentions.flatMap(({ id }) => directory.findById(id)?.names ?? []);
  const has = new Set(findPossibleNames(query, true).map(({ text }) => normaliseText(text)));
  return [query, ...new Set(names.filter((name) => !has.has(normaliseText(name))))].join("\n");
}
