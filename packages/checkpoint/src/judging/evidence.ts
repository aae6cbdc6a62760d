import type {
  Admission,
  AdmittedOutput,
  Examination,
  Ledger,
  MessagePart,
  Policy,
  Seen,
} from "@keelson/safety";
import { createLedger, redactValue } from "@keelson/safety";
import type { Party } from "../context.js";
import type { CheckpointDeps } from "../deps.js";

/* Turns messages and results into evidence, whether they come from a conversation's own list or from the journal. */

/** A model's own words are no evidence either way. */
export function toMessageEvidence(
  { role, text, origin, isIncomplete }: MessagePart,
  id?: string,
): Seen[] {
  return role === "assistant" ? [] : [{ kind: role, text, origin, id, isIncomplete }];
}

type ReadResult = Pick<AdmittedOutput, "texts" | "isError" | "withheld"> & {
  readonly admission?: Admission;
};

/**
 * Each part of a result stands by itself, so that its fields can be told apart. A result that failed or was quarantined
 * vouches for nothing. One that was withheld still counts as read, since a client may fail to keep it from the model.
 */
export function toResultEvidence(
  { name: tool, arguments: given }: { name: string; arguments?: string },
  { texts, withheld, isError, admission }: ReadResult,
  id?: string,
): Seen[] {
  const result = { kind: "result", origin: "external", id, tool } as const;
  if (withheld !== undefined) return [{ ...result, text: withheld, isError: true }];
  const isUnsound = isError || admission?.outcome === "quarantine";
  const isRedacted = admission?.outcome === "redact" || undefined;
  // Node 20 takes ten times as long to add a field after a spread, and a gateway gets here for each resent result.
  return texts.map((text) => ({
    arguments: given,
    text,
    isError: isUnsound,
    isRedacted,
    ...result,
  }));
}

const UNJOURNALED = "call:";

/**
 * Builds a function that names each result of a conversation's own list, so that a yes can cover one. The names are the
 * same when a client resends its history, and differ though its provider gives two calls one id.
 */
export function createResultNamer() {
  const counts = new Map<string, number>();
  return (callId: string, { texts }: ReadResult) => {
    const name = `${UNJOURNALED}${callId}:${texts.reduce((sum, text) => sum + text.length, 0)}`;
    const count = (counts.get(name) ?? 0) + 1;
    counts.set(name, count);
    return `${name}:${count}`;
  };
}

export const isUnjournaledId = (id: string | undefined) => id?.startsWith(UNJOURNALED) === true;

/** Replaces the credentials in a message, as the journal does. A result's are replaced when it is admitted. */
export async function maskSpeech(seen: Seen): Promise<Seen> {
  const isSpoken = seen.kind === "user" || seen.kind === "system";
  return isSpoken ? { ...seen, text: (await redactValue(seen.text)).value } : seen;
}

/** Reads a growing list into a ledger when a call first needs it. */
export function createOwnLedger(seen: readonly Seen[]): (policy: Policy) => Promise<Ledger> {
  let current: { policy: Policy; ledger: Ledger } | undefined;
  let reading: Promise<unknown> = Promise.resolve();

  async function catchUp(policy: Policy) {
    // Which fields are trusted depends on the policy.
    if (current?.policy !== policy) current = { policy, ledger: createLedger(policy) };
    const { ledger } = current;
    for (const one of seen.slice(ledger.seen.length)) ledger.note(await maskSpeech(one));
    return ledger;
  }

  return (policy) => {
    const caughtUp = reading.then(() => catchUp(policy));
    reading = caughtUp.catch(() => {});
    return caughtUp;
  };
}

/** A ledger of what memory says of a call's values, whether or not it was recalled. */
export async function readMemoryLedger(
  { findMemories }: CheckpointDeps,
  policy: Policy,
  party: Party,
  { claims, outgoing }: Pick<Examination, "outgoing"> & { claims: readonly { value: string }[] },
): Promise<Ledger> {
  const wanted = {
    values: [...new Set(claims.map(({ value }) => value))],
    outgoing: outgoing.map(({ text }) => text),
  };
  const isNeeded = wanted.values.length + wanted.outgoing.length > 0;
  return createLedger(policy, isNeeded ? await findMemories?.(party, wanted) : []);
}
