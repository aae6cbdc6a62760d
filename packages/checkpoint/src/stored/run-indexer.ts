import { FULL_GRANT, type Scope, toBatches } from "@keelson/core-contracts";
import type { JournalEvent } from "@keelson/event-store";
import type { Policy, Seen } from "@keelson/safety";
import { MATCHES_ALL, toIndexedText } from "@keelson/safety";
import type { Party } from "../context.js";
import type { JournaledText, RunHistoryDeps } from "./read-evidence.js";
import { listJournaledTexts, readJournaledTexts } from "./read-evidence.js";
import { type SignedText, storeSignedTexts } from "./signature-table.js";
import { digestText, type Signer } from "./signer.js";

/** Writes one run's index. It indexes every text, whatever the party may read of them. */
export interface RunIndexer {
  /** Reads the texts of a range of the run's events, in batches, and leaves them unsigned. */
  readBatches(range: { from: number; to?: number }): AsyncIterable<SignedText[]>;
  /** Signs the run's next batch, and stores it at once, so that an interrupted catch-up goes on from there. */
  indexBatch(batch: readonly SignedText[]): Promise<SignedText[]>;
  /** Signs these texts as they are now, both in the store and in the objects that are given. */
  reindex(texts: readonly SignedText[]): Promise<void>;
}

export const EVENTS_IN_A_BATCH = 200;
/** Nobody waits for the index to be written, since the next reader can do it. */
const WRITE = { waitMs: 20, isRebuildable: true };

const UNREAD = {
  kind: "memory",
  origin: "external",
  isConfidential: true,
  signature: MATCHES_ALL,
} as const;

/** `epoch` is the index's epoch from before any of the texts was read. */
export function createRunIndexer(
  deps: RunHistoryDeps,
  signer: Signer,
  { caller, project, run }: Party,
  { policy, epoch }: { policy: Policy; epoch: number },
): RunIndexer {
  const { database, journal } = deps;
  const scope: Scope = { ...FULL_GRANT, projects: [project] };
  /** Batches that a busy store did not take. They go first, since the index may have no gap. */
  const unstored: SignedText[][] = [];

  const store = (texts: readonly SignedText[]) =>
    database
      .transaction((tx) => storeSignedTexts(tx, { project, run, epoch }, texts), WRITE)
      .catch(() => false);

  return {
    async *readBatches(range) {
      const events = journal.readStream(database, scope, run, range);
      for await (const batch of toBatches(events, EVENTS_IN_A_BATCH)) {
        const texts: SignedText[] = [];
        for (const { read, ...place } of await listJournaledTexts(deps, { caller, scope }, batch))
          texts.push(toUnsignedText(place, await read()));
        if (texts.length > 0) yield texts;
        else if (batch.length === EVENTS_IN_A_BATCH)
          yield [toBookmark(batch.at(-1) as JournalEvent)];
      }
    },

    async indexBatch(batch) {
      const texts: SignedText[] = [];
      for (const text of batch) texts.push(await signText(signer, policy, text));
      unstored.push(texts);
      while (unstored[0] && (await store(unstored[0]))) unstored.shift();
      return texts;
    },

    async reindex(texts) {
      const found = await readJournaledTexts(deps, { caller, scope, run }, texts);
      for (const [at, text] of texts.entries())
        if (found[at])
          Object.assign(text, await signText(signer, policy, toUnsignedText(text, found[at])));
      await store(texts);
    },
  };
}

export const toUnsignedText = (place: Omit<JournaledText, "read">, seen?: Seen): SignedText => ({
  ...place,
  ...(seen ? { ...toIndexedText(seen, MATCHES_ALL), unsigned: seen } : UNREAD),
});

export async function signText(signer: Signer, policy: Policy, { unsigned, ...text }: SignedText) {
  if (!unsigned) return text;
  const digest = digestText(unsigned);
  return { ...text, digest, signature: await signer.sign(policy, unsigned, digest) };
}

/** A row that matches nothing. It marks how far a stretch of events with no text has been read. */
const toBookmark = ({ id, version }: JournalEvent): SignedText => ({
  version,
  part: 0,
  source: id,
  kind: "system",
  origin: "external",
  signature: Uint8Array.of(0),
});
