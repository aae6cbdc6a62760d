import type { Reader } from "@keelson/database";
import { isListed } from "@keelson/database";
import { sql } from "kysely";
import { readFirstAdmitted } from "../search/candidates.js";
import { selectAdmittedVectors } from "./admitted-vectors.js";
import type { VectorStore } from "./vector-store.js";

/*
 * Vector search on SQLite. It scans the sign bits of every vector in memory, then scores the
 * closest few from their floats.
 */

const RESCORED_PER_RESULT = 4;
const ROWS_PER_READ = 20_000;

/**
 * The sign bits of one project's vectors. Nothing is removed from here, because a deleted vector
 * drops out at the join with its entry.
 */
interface Signs {
  readonly seqs: number[];
  words: Uint32Array;
}

export const bitScan: VectorStore = {
  columns: "signs blob not null, vector blob not null",
  // The index covers the signs, so loading them reads no vector.
  index:
    "create index search_vectors_by_project on search_vectors (project, signature, seq, signs)",
  toColumns: (vector) => ({ signs: toBytes(toSignBits(vector)), vector: toBytes(vector) }),

  createSearch() {
    const loaded = new Map<string, Promise<Signs>>();
    return async (view, signature, vector, limit) => {
      const {
        reader,
        filter: { project },
      } = view;
      const query = toSignBits(vector);
      const key = `${signature} ${project}`;
      // Loads run one at a time. Otherwise two searches would both add the same rows.
      const earlier = loaded.get(key)?.catch(() => undefined);
      const loading = Promise.resolve(earlier).then((signs) =>
        loadNewSigns(reader, project, signature, signs ?? { seqs: [], words: new Uint32Array() }),
      );
      loaded.set(key, loading);

      const rows = await readFirstAdmitted(
        sortByHammingDistance(await loading, query),
        limit * RESCORED_PER_RESULT,
        (page) =>
          selectAdmittedVectors(view)
            .select(sql<Buffer>`vector`.as("vector"))
            .where(isListed(reader, "v.seq", page))
            .execute(),
      );
      return rows.map((row) => ({
        seq: row.seq,
        similarity: computeDotProduct(vector, row.vector),
      }));
    };
  },
};

const toBytes = (array: Float32Array | Uint32Array) =>
  Buffer.from(array.buffer, array.byteOffset, array.byteLength);

function toSignBits(vector: Float32Array): Uint32Array {
  const words = new Uint32Array(Math.ceil(vector.length / 32));
  for (const [at, value] of vector.entries())
    if (value > 0) words[at >> 5] = (words[at >> 5] ?? 0) | (1 << (at & 31));
  return words;
}

/** SQLite commits in the order of `seq`, so the new rows are those after the last one read. */
async function loadNewSigns(
  reader: Reader,
  project: string,
  signature: string,
  signs: Signs,
): Promise<Signs> {
  for (;;) {
    const { rows } = await sql<{ seq: number; signs: Buffer }>`select seq, signs from search_vectors
      where project = ${project} and signature = ${signature} and seq > ${signs.seqs.at(-1) ?? 0}
      order by seq limit ${ROWS_PER_READ}`.execute(reader.tables());
    const size = rows[0]?.signs.length ?? 0;
    const needed = ((signs.seqs.length + rows.length) * size) / 4;
    if (needed > signs.words.length) {
      const grown = new Uint32Array(Math.ceil(needed * 1.5));
      grown.set(signs.words);
      signs.words = grown;
    }
    const bytes = toBytes(signs.words);
    for (const row of rows) bytes.set(row.signs, (signs.seqs.push(row.seq) - 1) * size);
    if (rows.length < ROWS_PER_READ) return signs;
  }
}

/**
 * Orders every `seq` by how many of its signs differ from the query's. There are few distinct
 * distances, so this is a counting sort.
 */
function sortByHammingDistance({ seqs, words }: Signs, query: Uint32Array): Float64Array {
  const width = query.length;
  const distances = new Uint16Array(seqs.length);
  const starts = new Uint32Array(width * 32 + 2);
  for (let row = 0, at = 0; row < seqs.length; row += 1) {
    let distance = 0;
    for (let word = 0; word < width; word += 1, at += 1)
      distance += countSetBits((words[at] ?? 0) ^ (query[word] ?? 0));
    distances[row] = distance;
    starts[distance + 1] = (starts[distance + 1] ?? 0) + 1;
  }
  for (let distance = 1; distance < starts.length; distance += 1)
    starts[distance] = (starts[distance] ?? 0) + (starts[distance - 1] ?? 0);

  const ordered = new Float64Array(seqs.length);
  for (let row = 0; row < seqs.length; row += 1) {
    const distance = distances[row] ?? 0;
    const place = starts[distance] ?? 0;
    ordered[place] = seqs[row] ?? 0;
    starts[distance] = place + 1;
  }
  return ordered;
}

function countSetBits(word: number): number {
  const pairs = word - ((word >>> 1) & 0x55555555);
  const nibbles = (pairs & 0x33333333) + ((pairs >>> 2) & 0x33333333);
  return Math.imul((nibbles + (nibbles >>> 4)) & 0x0f0f0f0f, 0x01010101) >>> 24;
}

function computeDotProduct(vector: Float32Array, stored: Buffer): number {
  const other = new DataView(stored.buffer, stored.byteOffset, stored.byteLength);
  let sum = 0;
  for (let at = 0; at < vector.length; at += 1)
    sum += (vector[at] ?? 0) * other.getFloat32(at * 4, true);
  return sum;
}
