import { allows, FULL_GRANT, toBatches } from "@keelson/core-contracts";
import type { JournalEvent } from "@keelson/event-store";
import type { IndexedLedger, Policy, Seen } from "@keelson/safety";
import { createIndexedLedger, MATCHES_ALL, toIndexedText } from "@keelson/safety";
import QuickLRU from "quick-lru";
import type { Party } from "../context.js";
import type { ProvenanceIndex } from "../deps.js";
import { maskSpeech } from "../judging/evidence.js";
import type { JournaledText, RunHistoryDeps } from "./read-evidence.js";
import { listJournaledTexts } from "./read-evidence.js";
import type { SignedText } from "./signature-table.js";
import {
  readEpoch,
  readIndexedVersion,
  readSignedTexts,
  storeSignedTexts,
} from "./signature-table.js";
import { createSigner, digestText } from "./signer.js";

/*
 * Each text of a run is indexed once, and its signature is stored with the run. A search reads the signatures, and then
 * only the texts that may match. The index follows the journal, so whatever it lacks is indexed by the next reader.
 */

/** What this process has read of one run's index. */
interface CachedRun {
  /** An erasure starts a new epoch, and the run is then read again. */
  readonly epoch: number;
  readonly texts: readonly SignedText[];
}

type Place = Omit<JournaledText, "read">;

const MAX_CACHED_RUNS = 100;
const EVENTS_IN_A_BATCH = 200;
/** Nobody waits for the index to be written, since the next reader can do it. */
const WRITE_WAIT_MS = 20;
/** A client's own history is indexed each time that it has grown by this many characters. */
const RESENT_CHARACTERS = 32_000;

/** One search indexes about this much of a run that has no index, and searches the rest as it is, which is quicker. */
const CHARACTERS_IN_A_SEARCH = 1_000_000;

const UNREAD = {
  kind: "memory",
  origin: "external",
  isConfidential: true,
  signature: MATCHES_ALL,
} as const;

export function createProvenanceIndex(deps: RunHistoryDeps): ProvenanceIndex {
  const { database, journal } = deps;
  const runs = new QuickLRU<string, CachedRun>({ maxSize: MAX_CACHED_RUNS });
  const resentSizes = new QuickLRU<string, number>({ maxSize: 10_000 });
  const signer = createSigner();

  /** The run's stored signatures. Only those that are new to this process are read. */
  async function readStored(party: Party): Promise<CachedRun> {
    const [key, epoch] = [JSON.stringify([party.project, party.run]), await readEpoch(database)];
    const known = runs.get(key);
    const earlier = known?.epoch === epoch ? known.texts : [];
    const added = await readSignedTexts(database, party, earlier.at(-1)?.version ?? 0);
    const current = { epoch, texts: added.length > 0 ? [...earlier, ...added] : earlier };
    runs.set(key, current);
    return current;
  }

  async function sign(policy: Policy, place: Place, seen?: Seen): Promise<SignedText> {
    if (!seen) return { ...place, ...UNREAD };
    const digest = digestText(seen);
    return { ...place, digest, ...toIndexedText(seen, await signer.sign(policy, seen, digest)) };
  }

  /**
   * Indexes a range of the run's events, whatever the party may read of them, and returns their texts.
   * Those after about `maxCharacters` get a signature that matches everything, and are not stored.
   */
  async function indexEvents(
    party: Party,
    policy: Policy,
    epoch: number,
    range: { from: number; to?: number },
    maxCharacters = Infinity,
  ) {
    const { caller, project, run } = party;
    const scope = { ...FULL_GRANT, projects: [project] };
    const events = journal.readStream(database, scope, run, range);
    const all: SignedText[] = [];
    let isStored = true;
    let characters = 0;
    for await (const batch of toBatches(events, EVENTS_IN_A_BATCH)) {
      const texts: SignedText[] = [];
      const isSigned = characters <= maxCharacters;
      isStored &&= isSigned;
      for (const { read, ...place } of await listJournaledTexts(deps, { caller, scope }, batch)) {
        const seen = await read();
        characters += seen?.text.length ?? 0;
        texts.push(await (isSigned ? sign(policy, place, seen) : leaveUnsigned(place, seen)));
      }
      if (texts.length === 0 && batch.length === EVENTS_IN_A_BATCH)
        texts.push(toBookmark(batch.at(-1) as JournalEvent));
      // After a batch that was not stored, a later one would leave a gap.
      if (isStored && texts.length > 0)
        isStored = await database
          .transaction((tx) => storeSignedTexts(tx, { project, run, epoch }, texts), {
            waitMs: WRITE_WAIT_MS,
          })
          .catch(() => false);
      for (const text of texts) all.push(text);
    }
    return all;
  }

  /** Reads texts afresh, as far as the party may see them. */
  async function readTexts(party: Party, wanted: readonly SignedText[]) {
    const [{ caller, run }, scope] = [party, toScope(party)];
    const events: JournalEvent[] = [];
    for (const from of new Set(wanted.map(({ version }) => version)))
      for await (const event of journal.readStream(database, scope, run, { from, to: from }))
        events.push(event);

    const texts = await listJournaledTexts(deps, { caller, scope }, events);
    const byPlace = new Map(texts.map((text) => [`${text.version} ${text.part}`, text]));
    const found: (Seen | undefined)[] = [];
    for (const { version, part } of wanted)
      found.push(await byPlace.get(`${version} ${part}`)?.read());
    return found;
  }

  /** The run's texts that wait in the spool to be written. */
  async function readSpooled(party: Party, policy: Policy) {
    const texts = new Map<SignedText, Seen | undefined>();
    const ids = deps.spool?.listEvents(party.run).map(({ id }) => id) ?? [];
    if (!deps.spool || ids.length === 0) return texts;
    const [seeing, scope] = [{ ...deps, journal: deps.spool.journal }, toScope(party)];
    const events = [...(await seeing.journal.find(database, scope, ids)).values()];
    const listed = await listJournaledTexts(seeing, { caller: party.caller, scope }, events);
    for (const { read, ...place } of listed) {
      const seen = await read();
      texts.set(await sign(policy, place, seen), seen);
    }
    return texts;
  }

  async function indexNext(party: Party, policy: Policy, limit?: number) {
    const epoch = await readEpoch(database);
    const last = await readIndexedVersion(database, party);
    await indexEvents(party, policy, epoch, { from: last + 1, to: limit && last + limit });
  }

  return {
    // A long run that has no index yet gets it a batch at a time, so that no result waits for all of it.
    indexRun: (party, policy) => indexNext(party, policy, EVENTS_IN_A_BATCH),

    async indexResentRun(party, policy, seen, commit) {
      const size = seen.reduce((sum, { text }) => sum + text.length, 0);
      if (Math.abs(size - (resentSizes.get(party.run) ?? 0)) < RESENT_CHARACTERS) return;
      resentSizes.set(party.run, size);
      await commit();
      await indexNext(party, policy);
    },

    async readLedger(party, policy): Promise<IndexedLedger> {
      // Read first, or a text that moves to the store meanwhile would be missed.
      const spooled = await readSpooled(party, policy);
      const { epoch, texts } = await readStored(party);
      const from = (texts.at(-1)?.version ?? 0) + 1;
      const added = await indexEvents(party, policy, epoch, { from }, CHARACTERS_IN_A_SEARCH);
      return createIndexedLedger(
        policy,
        [...texts, ...added, ...spooled.keys()],
        async (wanted) => {
          const stored = await readTexts(
            party,
            wanted.filter((text) => !spooled.has(text)),
          );
          return wanted.map((text) => (spooled.has(text) ? spooled.get(text) : stored.shift()));
        },
      );
    },

    async readResentLedger(party, policy, seen) {
      const named = seen.map((one) => ({ seen: one, digest: digestText(one) }));
      if (named.some(({ digest }) => !signer.find(digest)))
        for (const { digest, signature } of (await readStored(party)).texts)
          if (digest) signer.keep(digest, signature);

      const texts = [];
      for (const { seen, digest } of named)
        texts.push({ ...toIndexedText(seen, await signer.sign(policy, seen, digest)), seen });
      return createIndexedLedger(policy, texts, (wanted) =>
        Promise.all(wanted.map((text) => maskSpeech(text.seen))),
      );
    },
  };
}

const leaveUnsigned = (place: Place, seen?: Seen): SignedText => ({
  ...place,
  ...(seen ? toIndexedText(seen, MATCHES_ALL) : UNREAD),
});

const toScope = ({ caller: { grant }, project }: Party) => ({
  sensitivity: grant.sensitivity,
  projects: allows(grant.projects, project) ? [project] : [],
});

/** A row that matches nothing. It marks how far a stretch of events with no text has been read. */
const toBookmark = ({ id, version }: JournalEvent): SignedText => ({
  version,
  part: 0,
  source: id,
  kind: "system",
  origin: "external",
  signature: Uint8Array.of(0),
});
