import { coreFault, OWNER } from "@keelson/core-contracts";
import { STOP_WORDS } from "@keelson/retrieval";
import type { ReadContext } from "../deps.js";
import type { MemoryBody } from "../model/kinds.js";
import { findCallerPerson, loadDirectory } from "../people/directory.js";
import { normaliseText } from "../text/sentences.js";
import type { Attribution } from "./attribution.js";
import { BLOCK, blackOut, createPhraseFinder, listWords, type MaskSpan } from "./phrases.js";

/** The one person whom a selection's `person` means. */
export interface ChosenPerson {
  /** The name that was given, normalised. An end user of that id is this person. */
  readonly meant: string;
  readonly spellings: readonly string[];
  /** Everyone else's names, which may have one of those in them. */
  readonly otherNames: readonly string[];
  readonly identities: readonly string[];
  /** They are an entity. */
  readonly isKnown: boolean;
}

export interface PersonMatcher {
  /** Whether they said this, wrote it or are its subject. */
  owns(item: Attribution): boolean;
  /** Finds where a text names them. */
  findName(text: string): MaskSpan[];
}

const normaliseName = (name: string) => normaliseText(name).replace(/^@/, "");
const listFiledNames = ({ people = [], speaker }: Attribution) => people.concat(speaker ?? []);
const hasEndUser = ({ endUser }: Attribution, meant: string) =>
  endUser !== undefined && normaliseName(endUser) === meant;

function createFilingTest(spellings: readonly string[]) {
  const names = new Set(spellings.map(normaliseName));
  return (item: Attribution) => listFiledNames(item).some((name) => names.has(normaliseName(name)));
}

/** Items with the same key count alike for `resolvePerson`, so one of them is enough. */
export const toNamesKey = ({ kind, isOwnWords, endUser, speaker, people }: Attribution) =>
  JSON.stringify([kind, isOwnWords, endUser, speaker, people]);

/**
 * Works out who is meant by a name, an alias, an entity's id or an end user's id. `items` are the
 * records among which to look. Throws if the name fits several people equally.
 */
export async function resolvePerson(
  from: ReadContext,
  given: string,
  items: readonly Attribution[],
): Promise<ChosenPerson> {
  const directory = await loadDirectory(from);
  const meant = normaliseName(given);
  const filed = [...new Set(items.flatMap(listFiledNames))];
  const everyone = ((await from.people?.(from.reader)) ?? []).flatMap(
    ({ names }) => names[0] ?? [],
  );

  let known =
    directory &&
    (given === "me"
      ? findCallerPerson(directory, from.caller)
      : (directory.findById(given) ?? directory.findByName(given)));
  const isCustomer = items.some((item) => hasEndUser(item, meant));
  // A customer's id is exact, and is not short for the name of someone on the team.
  if (isCustomer && !known?.names.map(normaliseName).includes(meant)) known = undefined;

  const longer = isCustomer ? [] : listLongerNames(meant, [...filed, ...everyone]);
  const isExact = [...filed, ...(known?.names ?? [])].map(normaliseName).includes(meant);
  if (longer.length > 1 && !isExact)
    throw coreFault(
      "invalid_input",
      `${given} could be ${longer.join(" or ")}. Give the full name.`,
    );
  const [fullName] = longer.length === 1 ? longer : [];
  if (fullName) known ??= directory?.findByName(fullName);

  const spellings = [
    ...(known && given === "me" ? [] : [given]),
    ...(fullName ? [fullName] : []),
    ...((known && directory?.listNames(known)) ?? []),
  ];
  const isFiled = createFilingTest(spellings);
  requireOneEndUser(
    given,
    items.filter((item) => item.kind === "message" && item.isOwnWords && isFiled(item)),
  );

  // An entity that has been erased still finds its records by its id.
  const identities = known?.identities ?? [given];
  const otherNames = [...filed, ...everyone];
  return { meant, spellings, otherNames, identities, isKnown: known !== undefined };
}

export function createPersonMatcher(person: ChosenPerson): PersonMatcher {
  const { meant, spellings, otherNames, identities, isKnown } = person;
  const [findName, isFiled] = [
    createNameFinder(spellings, otherNames),
    createFilingTest(spellings),
  ];
  const isAuthor = (id: string) => id !== OWNER.entityId && identities.includes(id);
  return {
    findName,
    owns(item) {
      if (hasEndUser(item, meant) || (item.kind !== "run" && isFiled(item))) return true;
      if (item.endUser !== undefined) return false;
      if (item.authors.length > 0 && item.authors.every(isAuthor)) return true;
      if (item.kind !== "memory") return false;
      const { voice = "", text } = item.content as MemoryBody;
      return identities.includes(voice) || (isKnown && findName(text).length > 0);
    },
  };
}

/** Lists the different names of several words that have this word in them. */
function listLongerNames(word: string, names: readonly string[]): string[] {
  const longer = names
    .map((name) => [normaliseName(name), name] as const)
    .filter(([name]) => name !== word && name.split(" ").includes(word));
  return [...new Map(longer).values()].sort();
}

function requireOneEndUser(name: string, said: readonly Attribution[]): void {
  const endUsers = [...new Set(said.flatMap(({ endUser }) => endUser ?? []))].sort();
  if (endUsers.length < 2) return;
  const message = `Several end users go by ${name}: ${endUsers.slice(0, 10).join(", ")}. Choose by the end user.`;
  throw coreFault("invalid_input", message);
}

const AFTER_DETERMINER = /(?:^|\W)(?:the|an?|my|your|his|our|their|this|each|every) $/i;

/**
 * Finds names in any case, except inside a longer one of `everyone`'s, as Anne is in Anne-Marie. In
 * lower case, a name that is also a word is not taken where it reads as that word, as in "the bill".
 */
function createNameFinder(names: readonly string[], everyone: readonly string[]) {
  const findOwn = createPhraseFinder(names);
  const toKey = (name: string) => listWords(name).join(" ");
  const own = new Set(names.map(toKey));
  const findOthers = createPhraseFinder(
    everyone.filter((name) => !own.has(toKey(name)) && findOwn(name).length > 0),
  );
  return (text: string): MaskSpan[] => {
    const found = findOwn(text).filter(({ start, end }) => {
      const word = text.slice(start, end);
      if (!/^[a-z]+$/.test(word)) return true;
      const before = text.slice(Math.max(start - 8, 0), start);
      return !AFTER_DETERMINER.test(before) && !STOP_WORDS.has(word);
    });
    const others = found.length > 0 ? findOthers(text) : [];
    if (others.length === 0) return found;
    const rest = blackOut(text, others);
    return found.filter(({ start, end }) => rest.slice(start, end).replaceAll(BLOCK, "").trim());
  };
}
