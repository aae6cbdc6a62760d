import type { PlannedTerm } from "../query/plan-query.js";

/** Which of a query's terms each entry has, as far as the postings that were read show. */
export interface TermMatches {
  /** The entries that have a rare term: the heaviest first, and among equals the newest. They can be read once. */
  readonly ordered: Iterable<number>;
  /** The sum of the weights of the terms that an entry is known to have. */
  getWeight(seq: number): number;
  /** Has a bit for each term, by its place in the plan, unless the entry is known to lack it. */
  getPossibleTerms(seq: number): number;
}

/**
 * `postings` are those of the first of `terms`, and the first `rareCount` are of rare terms. The others count only for
 * entries that also have a rare term.
 */
export function matchTerms(
  terms: readonly PlannedTerm[],
  postings: readonly (readonly number[])[],
  rareCount: number,
): TermMatches {
  const rare = postings.slice(0, rareCount);
  const table = createTable(rare.reduce((sum, { length }) => sum + length, 0));
  for (const [at, seqs] of postings.entries()) addBit(table, seqs, 1 << at, at < rareCount);

  const getBits = (seq: number) => table.bits[findSlot(table, seq)] ?? 0;
  const weigh = (bits: number) =>
    terms.reduce((sum, { weight }, at) => (bits & (1 << at) ? sum + weight : sum), 0);
  return {
    ordered: listByWeight(table, weigh),
    getWeight: (seq) => weigh(getBits(seq)),
    getPossibleTerms(seq) {
      const bits = getBits(seq);
      return bits | (-1 << (bits === 0 ? rareCount : postings.length));
    },
  };
}

/** A hash table from `seq` to bits, in which a free slot has no bits. It takes a fraction of a `Map`'s time to fill. */
interface BitTable {
  readonly seqs: Float64Array;
  readonly bits: Int32Array;
  /** The slots that are taken. */
  readonly slots: number[];
}

function createTable(entries: number): BitTable {
  const size = 2 ** Math.ceil(Math.log2(entries * 1.5 + 2));
  return { seqs: new Float64Array(size), bits: new Int32Array(size), slots: [] };
}

function findSlot({ seqs, bits }: BitTable, seq: number): number {
  // Neighbours often share a word. Scattering them keeps runs of taken slots short.
  let slot = Math.imul(seq, 0x9e3779b1) >>> (Math.clz32(seqs.length) + 1);
  while (bits[slot] !== 0 && seqs[slot] !== seq) slot = (slot + 1) % seqs.length;
  return slot;
}

function addBit(table: BitTable, added: readonly number[], bit: number, mayInsert: boolean): void {
  const { seqs, bits, slots } = table;
  added.forEach((seq) => {
    const slot = findSlot(table, seq);
    const before = bits[slot] ?? 0;
    if (before === 0) {
      if (!mayInsert) return;
      seqs[slot] = seq;
      slots.push(slot);
    }
    bits[slot] = before | bit;
  });
}

/** Entries with the same terms have the same weight. Most are in the lightest groups, which are sorted only if they are reached. */
function* listByWeight({ seqs, bits, slots }: BitTable, weigh: (bits: number) => number) {
  const [byBits, byWeight] = [new Map<number, number[]>(), new Map<number, number[]>()];
  function addGroup(own: number): number[] {
    const group = byWeight.get(weigh(own)) ?? [];
    byWeight.set(weigh(own), group);
    byBits.set(own, group);
    return group;
  }
  slots.forEach((slot) => {
    const own = bits[slot] ?? 0;
    (byBits.get(own) ?? addGroup(own)).push(seqs[slot] ?? 0);
  });

  for (const [, group] of [...byWeight].sort(([a], [b]) => b - a))
    yield* new Float64Array(group).sort().reverse();
}
