import type { ReadContext } from "../deps.js";
import { facet } from "../indexing/facets.js";
import type { MemoryBody } from "../model/kinds.js";
import type { StoredRecord } from "../model/records.js";
import type { Item } from "../reading/item.js";
import {
  findCallerPerson,
  loadDirectory,
  type PeopleDirectory,
  toPersonLink,
} from "./directory.js";
import { findNamedPeople } from "./mentions.js";
import { isFirstPerson } from "./names.js";

/** Finds the people that an item names or is filed under, and the person that its "I" refers to. */
export function linkPeople(
  directory: PeopleDirectory,
  item: Item,
  record: StoredRecord,
): Partial<Item> {
  const filed = [...(item.people ?? []), item.speaker ?? ""].map(directory.findByName);
  const named = item.kind === "memory" ? findNamedPeople(directory, item.text) : [];
  const voice = directory.findById(record.kind === "memory" ? record.body.voice : undefined);
  const people = new Set([...named.map(({ person }) => person), ...filed, voice]);
  const entities = [...people].flatMap((person) => (person ? toPersonLink(person) : []));
  return {
    ...(entities.length > 0 && { entities }),
    ...(voice && { saidBy: toPersonLink(voice) }),
  };
}

/**
 * Returns the facets that mark an entry as being about a person, who is given by name, alias,
 * entity id or `me`.
 */
export async function resolvePersonFacets(from: ReadContext, meant: string): Promise<string[]> {
  const directory = await loadDirectory(from);
  const person =
    directory &&
    (meant === "me"
      ? findCallerPerson(directory, from.caller)
      : (directory.findById(meant) ?? directory.findByName(meant)));
  if (!directory || !person) return [facet.person(meant)];
  const names = directory.listNames(person);
  return [
    ...names.map(facet.person),
    ...names.map(facet.named),
    ...person.identities.map(facet.voice),
  ];
}

/**
 * Records who is speaking in a first-person statement, because "I am vegetarian" is useless to a
 * team without that.
 */
export async function resolveVoice(
  from: ReadContext,
  { text, people }: Pick<MemoryBody, "text" | "people">,
): Promise<Pick<MemoryBody, "voice" | "people">> {
  const { entityId, kind, onBehalfOf } = from.caller;
  if (!isFirstPerson(text) || onBehalfOf) return { people };
  const person = (await loadDirectory(from))?.findById(entityId);
  if (!person && kind !== "person") return { people };
  const [name] = person?.names ?? [];
  const isFiled = name === undefined || people?.map(facet.person).includes(facet.person(name));
  return { voice: entityId, people: isFiled ? people : [...(people ?? []), name] };
}

type Voiced = Pick<MemoryBody, "text" | "voice" | "people">;

/**
 * Returns a test of whether two statements are different people's, each about themselves. Such
 * statements neither repeat nor contradict each other.
 */
export async function createVoiceComparer(from: ReadContext, all: readonly Voiced[]) {
  const voices = new Set(all.flatMap(({ voice }) => voice ?? []));
  const directory = voices.size > 1 ? await loadDirectory(from) : undefined;
  const whose = (voice: string) => directory?.findById(voice)?.id ?? voice;
  // Several people can speak through one key, each under their own name.
  const namesAnother = (a: Voiced, b: Voiced) =>
    a.people?.some((name) => !b.people?.map(facet.person).includes(facet.person(name))) ?? false;
  return (a: Voiced, b: Voiced) =>
    (a.voice !== undefined && b.voice !== undefined && whose(a.voice) !== whose(b.voice)) ||
    (namesAnother(a, b) && namesAnother(b, a) && isFirstPerson(a.text) && isFirstPerson(b.text));
}
