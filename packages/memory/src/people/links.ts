import type { Reading } from "../deps.js";
import { facet } from "../indexing/facets.js";
import type { MemoryBody } from "../model/kinds.js";
import type { Stored } from "../model/records.js";
import type { Item } from "../reading/item.js";
import { type Directory, directoryFor, linkTo, selfOf } from "./directory.js";
import { namedIn } from "./mentions.js";
import { isFirstPerson } from "./names.js";

/** The entities that an item names or is filed under, and the one whom its "I" means. */
export function linksOf(directory: Directory, item: Item, record: Stored): Partial<Item> {
  const filed = [...(item.people ?? []), item.speaker ?? ""].map(directory.called);
  const named = item.kind === "memory" ? namedIn(directory, item.text) : [];
  const voice = directory.withId(record.kind === "memory" ? record.body.voice : undefined);
  const people = new Set([...named.map(({ person }) => person), ...filed, voice]);
  const entities = [...people].flatMap((person) => (person ? linkTo(person) : []));
  return { ...(entities.length > 0 && { entities }), ...(voice && { saidBy: linkTo(voice) }) };
}

/** An entry with any of these is about the person who is meant: by name, alias, entity's id, or `me`. */
export async function facetsAbout(from: Reading, meant: string): Promise<string[]> {
  const directory = await directoryFor(from);
  const person =
    directory &&
    (meant === "me"
      ? selfOf(directory, from.caller)
      : (directory.withId(meant) ?? directory.called(meant)));
  if (!directory || !person) return [facet.person(meant)];
  const names = directory.namesOf(person);
  return [
    ...names.map(facet.person),
    ...names.map(facet.named),
    ...person.identities.map(facet.voice),
  ];
}

/** In a shared memory, "I am vegetarian" is worth nothing without who said it. */
export async function voiceOf(
  from: Reading,
  { text, people }: Pick<MemoryBody, "text" | "people">,
): Promise<Pick<MemoryBody, "voice" | "people">> {
  const { entityId, kind, onBehalfOf } = from.caller;
  if (!isFirstPerson(text) || onBehalfOf) return { people };
  const person = (await directoryFor(from))?.withId(entityId);
  if (!person && kind !== "person") return { people };
  const [name] = person?.names ?? [];
  const isFiled = name === undefined || people?.map(facet.person).includes(facet.person(name));
  return { voice: entityId, people: isFiled ? people : [...(people ?? []), name] };
}

/** Tells whether two statements are two people's, each of themselves. They then neither repeat nor contradict each other. */
export async function toldApart(from: Reading, all: readonly Pick<MemoryBody, "voice">[]) {
  const voices = new Set(all.flatMap(({ voice }) => voice ?? []));
  const directory = voices.size > 1 ? await directoryFor(from) : undefined;
  const whose = (voice: string) => directory?.withId(voice)?.id ?? voice;
  return (a: Pick<MemoryBody, "voice">, b: typeof a) =>
    a.voice !== undefined && b.voice !== undefined && whose(a.voice) !== whose(b.voice);
}
