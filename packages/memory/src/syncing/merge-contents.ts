import {
  highestSensitivity,
  isTrustedOrigin,
  toCanonicalJson,
  weakestOrigin,
} from "@keelson/core-contracts";
import { addWitness } from "../knowing/witnesses.js";
import type { MemoryContent, SourceContent } from "./shared-record.js";

/* Decides what a record says after two laptops have changed it at once. Every laptop decides alike. */

export interface MergedMemory {
  readonly merged: MemoryContent;
  /** A new wording that has no place in `merged`, and so becomes a memory of its own. */
  readonly displaced?: MemoryContent;
}

type Body = MemoryContent["body"];

const LABELS = ["rationale", "type", "domain", "people", "metadata"] as const;
/** Of two statuses that were reached at once, the later in this list stands. */
const FINALITY = ["candidate", "active", "stale", "rejected", "superseded", "forgotten"];

const isEqual = (a: unknown, b: unknown) =>
  toCanonicalJson([a ?? null]) === toCanonicalJson([b ?? null]);

const readStanding = ({ status, body: { validUntil, supersededBy, waiting } }: MemoryContent) => ({
  status,
  body: { validUntil, supersededBy, waiting },
});

const readSubstance = (one: MemoryContent) => [
  [one.origin, one.body.text, one.body.supersedes, one.body.compatible, readStanding(one)],
  LABELS.map((label) => one.body[label] ?? null),
];

/** Returns the two in order of their first criterion that differs, the higher first. */
function rank<One>([a, b]: readonly [One, One], score: (one: One) => (number | boolean)[]) {
  const others = score(b);
  const lead = score(a)
    .map((value, at) => Number(value) - Number(others[at]))
    .find(Boolean);
  return (lead ?? 0) < 0 ? ([b, a] as const) : ([a, b] as const);
}

/** `base` is what both last had in common, unless that has been erased. */
export function mergeMemories(
  base: MemoryContent | undefined,
  pair: readonly [MemoryContent, MemoryContent],
): MergedMemory {
  const hasChanged = (one: MemoryContent, read: (one: MemoryContent) => unknown) =>
    !base || !isEqual(read(one), read(base));
  const isReworded = (one: MemoryContent) => hasChanged(one, ({ body }) => body.text);
  const [first, second] = rank(pair, (one) => [
    hasChanged(one, readSubstance),
    isTrustedOrigin(one.origin),
    isReworded(one),
    one.at,
  ]);
  const isSameText = first.body.text === second.body.text;
  const arePeers = isTrustedOrigin(first.origin) === isTrustedOrigin(second.origin);
  const sensitivity = highestSensitivity(first.sensitivity, second.sensitivity);
  const finish = (merged: MemoryContent, other: MemoryContent): MergedMemory => {
    const isLost = (["text", "rationale"] as const).some(
      (field) =>
        other.body[field] !== undefined &&
        other.body[field] !== merged.body[field] &&
        hasChanged(other, ({ body }) => body[field]),
    );
    const isStanding = other.status === "active" || other.status === "candidate";
    return {
      merged: { ...merged, sensitivity },
      displaced: isLost && isStanding ? { ...other, sensitivity } : undefined,
    };
  };

  // Nothing that a model wrote joins what a person said or accepted.
  if (!arePeers || (!isSameText && isReworded(second))) return finish(first, second);
  const isSecondMoved = hasChanged(second, readStanding);
  if (!isSameText && isSecondMoved && second.status === "superseded") return finish(second, first);

  const body: Body = { ...first.body, ...(isSameText && joinSupport(first, second)) };
  for (const label of LABELS)
    if (!hasChanged(first, (one) => one.body[label]))
      Object.assign(body, { [label]: second.body[label] });
  const origin = isTrustedOrigin(first.origin)
    ? first.origin
    : weakestOrigin(first.origin, second.origin);
  // Whoever withdrew the old wording had not seen the new one, which therefore stays.
  const takesStanding =
    isSameText &&
    isSecondMoved &&
    (!hasChanged(first, readStanding) ||
      FINALITY.indexOf(second.status) > FINALITY.indexOf(first.status));
  if (!takesStanding) return finish({ ...first, origin, body }, second);

  const { change, undo } = second.body;
  const moved = { ...body, ...readStanding(second).body, change, undo };
  return finish({ ...second, origin, body: moved }, second);
}

/** The witnesses, sources and links of two memories that have one wording. */
export function joinSupport(
  { origin, body: own }: { origin: MemoryContent["origin"]; body: Support },
  { body: other }: { body: Support },
): Support {
  const join = (field: "conflicts" | "compatible" | "supersedes") => [
    ...new Set([...own[field], ...other[field]]),
  ];
  const cited = new Set(own.sources.map(({ id }) => id));
  return {
    witnesses: other.witnesses.reduce((all, one) => addWitness(all, one, origin), own.witnesses),
    sources: [...own.sources, ...other.sources.filter(({ id }) => !cited.has(id))],
    conflicts: join("conflicts"),
    compatible: join("compatible"),
    supersedes: join("supersedes"),
  };
}
type Support = Pick<Body, "witnesses" | "sources" | "conflicts" | "compatible" | "supersedes">;

/** A note's text never changes, and a document's is still in its file, so one side can stand whole. */
export function mergeSources(pair: readonly [SourceContent, SourceContent]): SourceContent {
  const [first, second] = rank(pair, ({ status, at }) => [status === "forgotten", at]);
  return { ...first, sensitivity: highestSensitivity(first.sensitivity, second.sensitivity) };
}
