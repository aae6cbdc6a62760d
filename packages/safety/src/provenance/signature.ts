import { isTrustedOrigin } from "@keelson/core-contracts";
import type { Policy } from "../policy/policy.js";
import { listReadings, splitPassages } from "./passages.js";
import type { Seen } from "./seen.js";
import { listBaseForms, listFoldedWords, toSkeleton } from "./words.js";
import { listWrittenNames, toWrittenName } from "./written-names.js";

/*
 * A signature is a Bloom filter over one text, about a sixth of its size. It says that the text cannot mention a value,
 * or that it may. So a search of a long run reads only the few texts that may.
 *
 * Signatures are stored. A change to their keys, or to how a text is split or decoded, needs a migration that deletes them.
 */

/** The hashes of the bits that a signature must have, if its text mentions a value. */
export type Probe = readonly number[];

/** The signature of a text that has to be read at every search. */
export const MATCHES_ALL: Uint8Array = Uint8Array.of(0xff);

interface KeyKind {
  readonly seed: number;
  readonly bits: number;
}

const GRAM_LENGTH = 5;
const EDGE_LENGTH = 6;

/**
 * Each kind of key's seed, and how many bits it sets. Keys are parts of the text's skeleton: each run of five
 * characters, the six from the start of each word and the six up to its end, and each run of whole words that is
 * shorter than that.
 */
const KEYS = {
  gram: { seed: 1, bits: 1 },
  prefix: { seed: 2, bits: 3 },
  suffix: { seed: 5, bits: 3 },
  short: { seed: 3, bits: 4 },
  usersWord: { seed: 4, bits: 8 },
  writtenName: { seed: 6, bits: 10 },
};

/** With this much room for each bit that is set, about half of a signature's bits are ones. */
const ROOM = 1.55;
const MIN_BYTES = 64;

/** Builds the signature of a text, in each of its decodings. */
export function buildSignature(policy: Policy, seen: Seen): Uint8Array {
  const { add, listHashes } = createHashList(seen.text.length);
  const passages = new Set(splitPassages(policy, seen).map(({ text }) => text));
  const readings = [...passages].flatMap((text) => [
    text,
    ...listReadings(text, false).map((reading) => keepChangedLines(text, reading)),
  ]);
  for (const reading of readings) {
    const words = listFoldedWords(reading);
    const skeleton = words.join("");
    for (let at = 0; at + GRAM_LENGTH <= skeleton.length; at += 1)
      add(KEYS.gram, skeleton, at, at + GRAM_LENGTH);
    let at = 0;
    const starts: number[] = [];
    for (const word of words) {
      if (at + EDGE_LENGTH <= skeleton.length) add(KEYS.prefix, skeleton, at, at + EDGE_LENGTH);
      starts.push(at);
      at += word.length;
      while (at - (starts[0] ?? at) >= EDGE_LENGTH) starts.shift();
      if (at >= EDGE_LENGTH) add(KEYS.suffix, skeleton, at - EDGE_LENGTH, at);
      for (const start of starts) add(KEYS.short, skeleton, start, at);
    }
  }
  if (seen.kind === "user" && isTrustedOrigin(seen.origin))
    for (const word of listFoldedWords(seen.text))
      for (const form of listBaseForms(word)) add(KEYS.usersWord, form);

  for (const name of listWrittenNames(seen.arguments)) add(KEYS.writtenName, name);

  const hashes = listHashes();
  // With a byte for each hash, few of them collide. That counts the distinct ones with no Set.
  const distinct = setBits(new Uint8Array(hashes.length), hashes);
  const signature = new Uint8Array(Math.max(Math.ceil((distinct * ROOM) / 8), MIN_BYTES));
  setBits(signature, hashes);
  return signature;
}

/** Cuts a reading down to the lines that differ from its text, with enough lines around them for any key that spans lines. */
function keepChangedLines(text: string, reading: string): string {
  const [before, lines] = [text.split("\n"), reading.split("\n")];
  if (before.length !== lines.length) return reading;
  const kept = new Set<number>();
  for (const order of [[...lines.keys()], [...lines.keys()].reverse()]) {
    let missing = 0;
    for (const at of order) {
      const line = lines[at] as string;
      if (line !== before[at]) missing = EDGE_LENGTH;
      else if (missing > 0) missing -= toSkeleton(line).length;
      else continue;
      kept.add(at);
    }
  }
  return lines.filter((_, at) => kept.has(at)).join("\n");
}

/** Collects the hashes of keys' bits. A typed array is quicker at this than a Set or an array. */
function createHashList(expected: number) {
  let hashes = new Int32Array(4 * expected + 64);
  let count = 0;
  return {
    add({ seed, bits }: KeyKind, text: string, start = 0, end = text.length) {
      if (count + bits > hashes.length) {
        const full = hashes;
        hashes = new Int32Array(2 * full.length);
        hashes.set(full);
      }
      const key = hashKey(seed, text, start, end);
      for (let bit = 0; bit < bits; bit += 1) hashes[count++] = hashBit(key, bit);
    },
    listHashes: () => hashes.subarray(0, count),
  };
}

/** Returns how many of the bits were not set before. */
function setBits(filter: Uint8Array, hashes: Int32Array): number {
  const size = filter.length * 8;
  let count = 0;
  for (let at = 0; at < hashes.length; at += 1) {
    const bit = (hashes[at] as number) % size;
    const byte = filter[bit >>> 3] as number;
    const mask = 1 << (bit & 7);
    if ((byte & mask) === 0) count += 1;
    filter[bit >>> 3] = byte | mask;
  }
  return count;
}

/** Probes for a mention of a value, as the mention index finds one. A value with no letter or digit has none. */
export function buildMentionProbes(value: string): Probe[] {
  const skeleton = toSkeleton(value);
  if (skeleton === "") return [];
  const probe =
    skeleton.length < EDGE_LENGTH
      ? probeKey(KEYS.short, skeleton)
      : [
          ...probeKey(KEYS.prefix, skeleton.slice(0, EDGE_LENGTH)),
          ...probeKey(KEYS.suffix, skeleton.slice(-EDGE_LENGTH)),
        ];
  for (let at = 0; at + GRAM_LENGTH <= skeleton.length; at += 1)
    probe.push(...probeKey(KEYS.gram, skeleton.slice(at, at + GRAM_LENGTH)));
  return [probe];
}

/** Probes for a folded word that the user has used. */
export const buildUsersWordProbe = (word: string): Probe => probeKey(KEYS.usersWord, word);

/** Probes for a result whose call may have written a file of this name. */
export const buildWrittenNameProbe = (name: string): Probe =>
  probeKey(KEYS.writtenName, toWrittenName(name));

export function mayMatch(signature: Uint8Array, probe: Probe): boolean {
  const size = signature.length * 8;
  for (const hash of probe) {
    const bit = hash % size;
    if (((signature[bit >>> 3] ?? 0) & (1 << (bit & 7))) === 0) return false;
  }
  return true;
}

function probeKey({ seed, bits }: KeyKind, text: string): number[] {
  const key = hashKey(seed, text);
  return Array.from({ length: bits }, (_, bit) => hashBit(key, bit));
}

/** FNV-1a of a part of a text, so that no string is made for each gram. */
function hashKey(seed: number, text: string, start = 0, end = text.length): number {
  let hash = mixBits(seed);
  for (let at = start; at < end; at += 1) hash = Math.imul(hash ^ text.charCodeAt(at), 0x01000193);
  return hash;
}

const hashBit = (key: number, bit: number) => mixBits((key + Math.imul(bit, 0x9e3779b9)) | 0);

/** MurmurHash3's finaliser, cut to 30 bits, which V8 keeps unboxed. */
function mixBits(given: number): number {
  const half = Math.imul(given ^ (given >>> 16), 0x85ebca6b);
  const whole = Math.imul(half ^ (half >>> 13), 0xc2b2ae35);
  return (whole ^ (whole >>> 16)) >>> 2;
}
