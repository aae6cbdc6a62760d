import type { Filing, Metadata } from "@keelson/runs";
import type { MemoryType } from "../model/labels.js";
import type { MemoryStatus } from "../model/lifecycle.js";
import { findPossibleNames } from "../people/names.js";
import { normaliseText } from "../text/sentences.js";

/** Every label that an index entry can be filtered by. */
export const facet = {
  kind: (kind: "memory" | "passage" | "message") => `kind:${kind}`,
  /**
   * Set on only one entry of each memory and source, so that a list shows the record once. A stale
   * memory is indexed as an active one whose time has ended, because a memory can go stale without
   * a write.
   */
  status: (status: MemoryStatus) => `status:${status}`,
  type: (type: MemoryType) => `type:${type}`,
  person: (name: string) => `person:${normaliseText(name).replace(/^@/, "")}`,
  /**
   * Words in a memory that may be a name. Whose name it is gets decided when the memory is read.
   */
  named: (name: string) => `named:${normaliseText(name)}`,
  voice: (entityId: string) => `voice:${entityId}`,
  conversation: (id: string) => `conversation:${id}`,
  endUser: (id: string) => `end user:${id}`,
  /** As text, so that `7` typed on a command line finds the number. */
  metadata: (fields: Metadata = {}) =>
    Object.entries(fields).map(([name, value]) => `metadata:${JSON.stringify([name, `${value}`])}`),
  says: (text: string) => `says:${normaliseText(text)}`,
  cites: (id: string) => `cites:${id}`,
  conflictsWith: (id: string) => `conflicts with:${id}`,
  inFolder: (path: string) => `in folder:${path}`,
  audience: (id: string) => `audience:${id}`,
  /** An entry that has an audience. */
  unshared: "unshared",
  trusted: "trusted",
  /** A user's message that may set, change or withdraw a rule. */
  concernsRule: "concerns rule",
  /**
   * A memory that is not a standing rule. Marking these, and not the rules, lets a brief also find
   * the rules among entries that were indexed before there was a mark.
   */
  statesNoRule: "states no rule",
  /** A memory with two independent sources or more. */
  knowledge: "knowledge",
  /** A memory's wording that has an end, past or future. */
  ends: "ends",
};

/** People are asked for by a first name or a surname as often as by both. */
export const toPersonFacets = (name: string) => [name, ...name.split(/\s+/)].map(facet.person);

export function toFilingFacets({ people = [], conversation, metadata, endUser }: Filing): string[] {
  return [
    ...people.flatMap(toPersonFacets),
    ...facet.metadata(metadata),
    ...(conversation === undefined ? [] : [facet.conversation(conversation)]),
    ...(endUser === undefined ? [] : [facet.endUser(endUser)]),
  ];
}

const MAX_NAMED = 100;

/**
 * In lower case only single words count as names. Otherwise every short run of words would be one.
 */
export function toNameFacets(text: string): string[] {
  const names = findPossibleNames(text, false, 1);
  return [...new Set(names.map(({ text }) => facet.named(text)))].slice(0, MAX_NAMED);
}
