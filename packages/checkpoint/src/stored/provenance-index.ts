import { allows } from "@keelson/core-contracts";
import type { IndexedLedger, Policy, Seen } from "@keelson/safety";
import { createIndexedLedger, toIndexedText } from "@keelson/safety";
import QuickLRU from "quick-lru";
import type { Party } from "../context.js";
import type { ProvenanceIndex } from "../deps.js";
import { maskSpeech } from "../judging/evidence.js";
import type { RunHistoryDeps } from "./read-evidence.js";
import { listJournaledTexts, readJournaledTexts } from "./read-evidence.js";
import { createRunIndexer, EVENTS_IN_A_BATCH, signText, toUnsignedText } from "./run-indexer.js";
import type { SignedText } from "./signature-table.js";
import { readEpoch, readIndexedVersion, readSignedTexts } from "./signature-table.js";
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
  /** The texts that searches under this policy have read in vain, so that asking again reads only what is new. */
  readonly answerless: QuickLRU<string, WeakSet<object>>;
  readonly policy: Policy;
}

const MAX_CACHED_RUNS = 100;
const MAX_CACHED_QUESTIONS = 200;
/** A client's own history is indexed each time that it has grown by this many characters. */
const RESENT_CHARACTERS = 32_000;

/** Each search indexes up to this much of what the index lacks, and the rest only if its answer depends on it. */
const CHARACTERS_IN_A_SEARCH = 1_000_000;

export function createProvenanceIndex(deps: RunHistoryDeps): ProvenanceIndex {
  const { database } = deps;
  const runs = new QuickLRU<string, CachedRun>({ maxSize: MAX_CACHED_RUNS });
  const resentSizes = new QuickLRU<string, number>({ maxSize: 10_000 });
  const signer = createSigner();

  /** The run's stored signatures. Only those that are new to this process are read. */
  async function readStored(party: Party, policy: Policy): Promise<CachedRun> {
    const key = JSON.stringify([party.project, party.run, toScope(party)]);
    const epoch = await readEpoch(database);
    const cached = runs.get(key);
    const known = cached?.epoch === epoch ? cached : undefined;
    const earlier = known?.texts ?? [];
    const added = await readSignedTexts(database, party, earlier.at(-1)?.version ?? 0);
    const texts = added.length > 0 ? [...earlier, ...added] : earlier;
    const answerless: CachedRun["answerless"] =
      known?.policy === policy ? known.answerless : new QuickLRU({ maxSize: MAX_CACHED_QUESTIONS });
    const current = { epoch, texts, answerless, policy };
    runs.set(key, current);
    return current;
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
      texts.set(await signText(signer, policy, toUnsignedText(place, seen)), seen);
    }
    return texts;
  }

  async function indexNext(party: Party, policy: Policy, limit?: number) {
    const epoch = await readEpoch(database);
    const last = await readIndexedVersion(database, party);
    const indexer = createRunIndexer(deps, signer, party, { policy, epoch });
    for await (const batch of indexer.readBatches({ from: last + 1, to: limit && last + limit }))
      await indexer.indexBatch(batch);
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
      const { epoch, texts, answerless } = await readStored(party, policy);
      const indexer = createRunIndexer(deps, signer, party, { policy, epoch });
      const signed = [texts];
      const unsigned: SignedText[][] = [];
      const listTexts = () => [...signed.flat(), ...unsigned.flat(), ...spooled.keys()];
      const signBatch = async () => signed.push(await indexer.indexBatch(unsigned.shift() ?? []));

      let characters = 0;
      for await (const batch of indexer.readBatches({ from: (texts.at(-1)?.version ?? 0) + 1 })) {
        unsigned.push(batch);
        for (const text of batch) characters += text.unsigned?.text.length ?? 0;
        if (characters <= CHARACTERS_IN_A_SEARCH) await signBatch();
      }

      async function read(wanted: SignedText[]) {
        const stored = wanted.filter((text) => !spooled.has(text));
        const found = await readJournaledTexts(deps, { ...party, scope: toScope(party) }, stored);
        const masked = stored.filter(
          (text, at) => found[at] && !text.digest && texts.includes(text),
        );
        if (masked.length > 0) await indexer.reindex(masked);
        return wanted.map((text) => (spooled.has(text) ? spooled.get(text) : found.shift()));
      }
      async function signMore(batches: number) {
        for (let left = Math.min(batches, unsigned.length); left > 0; left -= 1) await signBatch();
        return listTexts();
      }
      return createIndexedLedger(policy, listTexts(), read, { signMore, answerless });
    },

    async readResentLedger(party, policy, seen) {
      const named = seen.map((one) => ({ seen: one, digest: digestText(one) }));
      if (named.some(({ digest }) => !signer.find(digest)))
        for (const { digest, signature } of (await readStored(party, policy)).texts)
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

const toScope = ({ caller: { grant }, project }: Party) => ({
  sensitivity: grant.sensitivity,
  projects: allows(grant.projects, project) ? [project] : [],
});
