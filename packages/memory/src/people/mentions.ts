import { type Caller, isWithin, type Person } from "@keelson/core-contracts";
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

  function follow(from: Named): Named[] {
    const [gap] = /^my$/i.test(from.text) ? [" "] : (/^['’]s? /.exec(query.slice(from.end)) ?? []);
    if (gap === undefined) return [from];
    const after = from.end + gap.length;
    const related = from.person.relationships.flatMap(({ relation, to, sensitivity }) => {
      const person = isWithin(caller.grant.sensitivity, sensitivity) && directory.withId(to);
      const [words = ""] = /^s?(?![\p{L}\p{N}])/u.exec(query.slice(after + relation.length)) ?? [
        "-",
      ];
      const end = after + relation.length + words.length;
      const isIt =
        words !== "-" &&
        normalised(query.slice(after, after + relation.length)) === normalised(relation);
      return person && isIt ? { ...from, text: query.slice(from.start, end), end, person } : [];
    });
    return [from, ...related.flatMap(follow)].slice(0, MAX_PEOPLE);
  }

  return [...selves, ...namedIn(directory, query, true)]
    .slice(0, MAX_PEOPLE)
    .flatMap(follow)
    .map(({ person, text }) => ({ ...linkTo(person), as: text }));
}

/** The query, with each name of those people that it does not have already. */
export function withTheirNames(directory: Directory, query: string, mentions: readonly Mention[]) {
  const names = mentions.flatMap(({ id }) => directory.withId(id)?.names ?? []);
  const has = new Set(possibleNames(query, true).map(({ text }) => normalised(text)));
  return [query, ...new Set(names.filter((name) => !has.has(normalised(name))))].join("\n");
}
