import { Id, isTrustedOrigin, Origin } from "@keelson/core-contracts";
import { z } from "zod";

/** Someone who has stated a memory's wording, or a verified run that has confirmed it. */
export const Witness = z.strictObject({
  actor: Id,
  conversation: z.string().optional(),
  origin: Origin,
  at: z.int(),
  /** Set if the wording is a user's own, from a message: how far those words are trusted. */
  heard: Origin.optional(),
  run: Id.optional(),
  /** The skills that the run had loaded. */
  skills: z.array(z.strictObject({ id: Id, version: z.string() })).optional(),
});
export type Witness = z.infer<typeof Witness>;

/** Whether only a person may retire a memory: it is trusted, or is in a trusted person's own words. */
export const isProtected = ({ origin, body }: { origin: Origin; body: { witnesses: Witness[] } }) =>
  isTrustedOrigin(origin) || isTrustedOrigin(body.witnesses[0]?.heard ?? origin);

/** Enough to tell a lone claim from a well-known one, without a revision for every repeat. */
export const MAX_WITNESSES = 20;
const DAY_MS = 86_400_000;

/**
 * Witnesses with the same key are not independent, and a witness with no key does not count. A
 * model may only be repeating what it recalled, so it counts only for a memory of origin `agent`.
 * Outsiders can invent any number of identities, so they share one key.
 */
function toSourceKey({ actor, conversation, origin, run }: Witness, memoryOrigin: Origin) {
  if (run && origin !== "external") return run;
  if (isTrustedOrigin(origin)) return `${actor} ${conversation ?? ""}`;
  if (origin !== memoryOrigin) return undefined;
  return origin === "agent" ? actor : "outsiders";
}

/** The latest witness of each independent source. */
export function selectIndependent(witnesses: readonly Witness[], origin: Origin): Witness[] {
  const oldestFirst = witnesses.toSorted((a, b) => a.at - b.at);
  const bySource = new Map(oldestFirst.map((one) => [toSourceKey(one, origin), one]));
  return [...bySource].flatMap(([source, one]) => (source === undefined ? [] : one));
}

export const isKnowledge = (witnesses: readonly Witness[], origin: Origin) =>
  selectIndependent(witnesses, origin).length > 1;

/** Returns the same array if the witness adds nothing. The author always stays first. */
export function addWitness(witnesses: Witness[], added: Witness, origin: Origin): Witness[] {
  const isSame = (one: Witness) =>
    one.run === added.run &&
    one.actor === added.actor &&
    one.conversation === added.conversation &&
    isTrustedOrigin(one.origin) === isTrustedOrigin(added.origin);
  const known = witnesses.find(isSame);
  if (!known && witnesses.length < MAX_WITNESSES) return [...witnesses, added];

  // The witness is known or the list is full, so it can only replace another. That happens at most
  // once a day, and never for an outsider.
  const counts = (one: Witness) => ![undefined, "outsiders"].includes(toSourceKey(one, origin));
  if (!counts(added)) return witnesses;
  if (known)
    return added.at - known.at < DAY_MS
      ? witnesses
      : witnesses.map((one) => (one === known ? added : one));
  const others = witnesses.slice(1);
  const idle = others.find((one) => !counts(one));
  if (!idle && others.some(({ at }) => added.at - at < DAY_MS)) return witnesses;
  return [...witnesses.filter((one) => one !== (idle ?? others[0])), added];
}
