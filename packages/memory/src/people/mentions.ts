import type { Caller } from "@keelson/core-contracts";
import { isWithin, type Person } from "@keelson/core-contracts/internal";
import { z } from "zod";
import { normalised } from "../text/sentences.js";
import { type Directory, linkTo, PersonLink, selfOf } from "./directory.js";
import { possibleNames, type Span } from "./names.js";

export const Mention = PersonLink.extend({
  as: z.string().describe('The words that mean them, such as "my sister".'),
});
export type Mention = z.infer<typeof Mention>;

type Named = Span & { readonly person: Person };

/** The known people whom a text names. */
export function namedIn(directory: Directory, text: string, isQuery = false): Named[] {
  const found: Named[] = [];
  for (const span of possibleNames(text, isQuery)) {
    const person = span.start >= (found.at(-1)?.end ?? 0) && directory.called(span.text);
    if (person) found.push({ ...span, person });
  }
  return found;
}

const SELF = /\bmy\b|(?<=\b(?:am|do|did|have|was) )I\b|(?<=\babout )me\b/gi;
const MAX_PEOPLE = 10;

/** Whom a query is about: by name, as "my", or through a relationship that the caller may know of. */
export function mentionsIn(directory: Directory, caller: Caller, query: string): Mention[] {
  const self = selfOf(directory, caller);
  const selves = [...query.matchAll(SELF)].flatMap(({ 0: text, index: start }) =>
    self ? { text, start, end: start + text.length, person: self } : [],
  );

  const found: Named[] = [];
  // People can be each other's friends, so the ways through "my friend's friend's …" multiply.
  function follow(from: Named): void {
    if (found.length === MAX_PEOPLE) return;
    found.push(from);
    const [gap] = /^my$/i.test(from.text) ? [" "] : (/^['’]s? /.exec(query.slice(from.end)) ?? []);
    if (gap === undefined) return;
    for (const { relation, to, sensitivity } of from.person.relationships) {
      const person = isWithin(caller.grant.sensitivity, sensitivity) && directory.withId(to);
      const end = endOfRelation(query, from.end + gap.length, relation);
      if (person && end) follow({ ...from, text: query.slice(from.start, end), end, person });
    }
  }

  for (const named of [...selves, ...namedIn(directory, query, true)]) follow(named);
  return found.map(({ person, text }) => ({ ...linkTo(person), as: text }));
}

/** Where a relation, or its plural, ends, if that is what the query has at `start`. */
function endOfRelation(query: string, start: number, relation: string): number | undefined {
  const end = start + relation.length;
  if (normalised(query.slice(start, end)) !== normalised(relation)) return undefined;
  const [plural] = /^s?(?![\p{L}\p{N}])/u.exec(query.slice(end)) ?? [];
  return plural === undefined ? undefined : end + plural.length;
}

/** The query, with each name of those people that it does not have already. */
export function withTheirNames(directory: Directory, query: string, mentions: readonly Mention[]) {
  const names = mentions.flatMap(({ id }) => directory.withId(id)?.names ?? []);
  const has = new Set(possibleNames(query, true).map(({ text }) => normalised(text)));
  return [query, ...new Set(names.filter((name) => !has.has(normalised(name))))].join("\n");
}
