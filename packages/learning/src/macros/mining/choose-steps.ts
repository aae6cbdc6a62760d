import { toCanonicalJson } from "@keelson/core-contracts";
import { isNamed } from "../following/named-values.js";
import { type ItemFilter, isLoop, type MacroStep, type StepCondition } from "../routine.js";
import { type Fields, LAST } from "./call-index.js";
import { findLinks } from "./links.js";
import {
  filterItems,
  isEmpty,
  listItems,
  meetsCondition,
  resolveArguments,
  type TriggerPoint,
} from "./trigger-points.js";

/** The fewest runs in which a step must have been right. `MIN_CASES` is the same for cases. */
export const MIN_SUPPORT = 3; // Memory's erasure has the same number, as `MIN_EXAMPLES`.
const MIN_CASES = 2;
/** The least share of a step's calls that the model also made. It is low, since validation asks for more. */
const MIN_SHARE = 0.5;
/**
 * The least share for a conditional step, which also needs a third case. So many conditions are
 * tried that one will nearly fit by chance.
 */
const MIN_SHARE_OF_BRANCH = 0.9;
/** In ranking, a call that the model never made cancels this many calls that it did make. */
export const COST_OF_EXTRA = 1.5;
/** Discounts the score of a step by its kind of test, since among many tests one fits by chance. */
const SHARE_KEPT_BY_TEST = {
  named: 0.98,
  namedOrAll: 1,
  present: 0.95,
  absent: 0.9,
  below: 0.9,
  first: 0.9,
  equal: 0.8,
  unequal: 0.7,
};
const MAX_LINKS = 20;
const MAX_STEPS = 6;
const MAX_TESTS = 12;
/** A field with more distinct values than this is an identifier, and not a category. */
const MAX_KINDS = 6;

export interface Miner {
  readonly mayCall: (tool: string) => boolean;
  /** Runs that are one case, such as those about one customer, count once. */
  readonly getCase: (run: string) => string;
}

/**
 * The calls that a step would have made, each mapped to its run. The model made the `hits` too, and
 * did not make the `extras`.
 */
interface StepTrial {
  readonly step: MacroStep;
  readonly hits: ReadonlyMap<string, string>;
  readonly extras: ReadonlyMap<string, string>;
}

/** Greedily picks the steps that best explain the calls after one tool's results. */
export function chooseSteps(points: readonly TriggerPoint[], miner: Miner) {
  let tried = findCommonLinks(points, miner).flatMap((link) => tryVariants(link, points));
  const chosen: StepTrial[] = [];
  const covered = new Set<string>();

  while (chosen.length < MAX_STEPS) {
    const gains = tried
      .filter(
        ({ step }) =>
          !(isLooping(step, points) && chosen.some((one) => isLooping(one.step, points))),
      )
      .flatMap((one) => scoreStep(one, covered, miner).map((gain) => ({ one, gain })))
      .sort((a, b) => b.gain - a.gain);
    const [best] = gains;
    if (!best) break;
    // Drop steps with too little support, since covering more calls can only lower it.
    tried = gains.map(({ one }) => one);
    chosen.push(best.one);
    for (const call of [...best.one.hits.keys(), ...best.one.extras.keys()]) covered.add(call);
  }
  return chosen;
}

const isLooping = (step: MacroStep, [first]: readonly TriggerPoint[]) =>
  isLoop(first?.call.name ?? "", step);

/** Scores a step on the calls not yet covered. Returns an empty list if it has too little support. */
function scoreStep({ step, ...made }: StepTrial, covered: ReadonlySet<string>, { getCase }: Miner) {
  const fresh = (calls: StepTrial["hits"]) =>
    [...calls].flatMap(([call, run]) => (covered.has(call) ? [] : run));
  const runs = fresh(made.hits);
  const [hits, extras] = [runs.map(getCase), fresh(made.extras).map(getCase)];
  const isBranch = step.when !== undefined || (step.only !== undefined && "value" in step.only);
  const [cases, share] = isBranch ? [MIN_SUPPORT, MIN_SHARE_OF_BRANCH] : [MIN_CASES, MIN_SHARE];
  if (
    new Set(runs).size < MIN_SUPPORT ||
    new Set(hits).size < cases ||
    computeShareRight(hits, extras) < share
  )
    return [];
  const test = step.when ?? step.only;
  return [hits.length * (test ? SHARE_KEPT_BY_TEST[test.is] : 1) - COST_OF_EXTRA * extras.length];
}

/**
 * The share of calls that were right, given the case of each right and each wrong call. Every case
 * weighs the same, however long its lists are.
 */
export function computeShareRight(right: readonly string[], wrong: readonly string[]): number {
  const [good, all] = [countValues(right), countValues([...right, ...wrong])];
  return (
    [...all].reduce((sum, [one, calls]) => sum + (good.get(one) ?? 0) / calls, 0) / (all.size || 1)
  );
}

function findCommonLinks(
  points: readonly TriggerPoint[],
  { mayCall, getCase }: Miner,
): MacroStep[] {
  const found = new Map<string, { link: MacroStep; cases: Set<string> }>();
  for (const point of points) {
    for (const link of findLinks(point, mayCall)) {
      const key = toCanonicalJson(link);
      const entry = found.get(key) ?? { link, cases: new Set() };
      found.set(key, entry);
      entry.cases.add(getCase(point.run));
    }
  }
  return [...found.values()]
    .filter(({ cases }) => cases.size >= MIN_CASES)
    .sort((a, b) => b.cases.size - a.cases.size)
    .slice(0, MAX_LINKS)
    .map(({ link }) => link);
}

/** Tries a link unconditionally, and under each test that might predict when the model makes it. */
function tryVariants(link: MacroStep, points: readonly TriggerPoint[]): StepTrial[] {
  const loops = isLooping(link, points);
  const trials = points.map((point) => {
    const items = listItems(point, link);
    const known = new Set(loops ? [] : point.state.made.map(({ key }) => key));
    const ahead = new Set((loops ? point.again : point.ahead).map(({ key }) => key));
    const calls = new Map<Fields, { id: string; isHit: boolean }>();
    for (const item of items) {
      const given = resolveArguments(point, link, item);
      const key = `${link.tool} ${given}`;
      const id = `${point.stretch} ${key} ${loops ? point.state.made.length : ""}`;
      if (given !== undefined && !known.has(key)) calls.set(item, { id, isHit: ahead.has(key) });
    }
    return { point, items, calls };
  });

  const right = trials.flatMap(({ point, calls }) =>
    [...calls].filter(([, { isHit }]) => isHit).map(([item]) => ({ point, item })),
  );
  const named = sortCommonestFirst(
    right.flatMap(({ point, item }) =>
      [...item].flatMap(([path, value]) => (isNamed(point.state.lately, value) ? path : [])),
    ),
  ).slice(0, 4);
  const bound = (from: string) =>
    Object.values(link.with).flatMap((one) => (one.from === from && "path" in one ? one.path : []));
  const picks: ItemFilter[] = link.each
    ? [
        ...bound("item").map((path) => ({ is: "namedOrAll", path }) as const),
        { is: "first" },
        ...named.map((path) => ({ is: "named", path }) as const),
        ...listEqualityTests(trials.flatMap(({ items }) => items)),
      ]
    : [];

  const results = points.map(
    ({ call, getIndex }) =>
      new Map([...getIndex(call).fields].filter(([path]) => !path.includes(LAST))),
  );
  const conditions: (StepCondition | undefined)[] = [
    // A loop has to end.
    ...(loops ? [] : [undefined]),
    ...findOptionalPaths(results, bound("call")).map((path) => ({ is: "present", path }) as const),
    ...(results.some((fields) => isEmpty(fields.get("json") ?? 0))
      ? [{ is: "absent", path: "json" } as const]
      : []),
    ...(loops ? listOrderingTests(results) : []),
    ...listEqualityTests(results),
  ];

  const variants = [
    ...picks.map((only) => ({ when: undefined, only })),
    ...conditions.map((when) => ({ when, only: undefined })),
  ];
  return variants.map(({ when, only }) => {
    const [hits, extras] = [new Map<string, string>(), new Map<string, string>()];
    for (const { point, items, calls } of trials) {
      for (const item of meetsCondition(point, when) ? filterItems(point, only, items) : []) {
        const { id, isHit } = calls.get(item) ?? {};
        // A call that is made early is not made again.
        if (id && !hits.has(id) && !extras.has(id)) (isHit ? hits : extras).set(id, point.run);
      }
    }
    return { step: { ...link, when, only }, hits, extras };
  });
}

function countValues(all: readonly string[]): Map<string, number> {
  const counts = new Map<string, number>();
  for (const one of all) counts.set(one, (counts.get(one) ?? 0) + 1);
  return counts;
}

/** The distinct values, the most frequent first. */
const sortCommonestFirst = (all: readonly string[]) =>
  [...countValues(all)].sort((a, b) => b[1] - a[1]).map(([one]) => one);

/** Finds the paths that have a value in only some results. Paths that the step reads come first. */
function findOptionalPaths(results: readonly Fields[], taken: readonly string[]): string[] {
  const isThere = (value: unknown) => !isEmpty(value);
  const paths = sortCommonestFirst(
    results.flatMap((fields) =>
      [...fields].flatMap(([path, value]) =>
        typeof value !== "object" && isThere(value) ? path : [],
      ),
    ),
  ).filter((path) => results.some((fields) => !isThere(fields.get(path))));
  return paths.sort((a, b) => Number(taken.includes(b)) - Number(taken.includes(a))).slice(0, 4);
}

/** Tests of one number in a result against another, such as a page against the count of pages. */
function listOrderingTests([first]: readonly Fields[]): StepCondition[] {
  const numbers = [...(first ?? [])].flatMap(([path, value]) =>
    typeof value === "number" && path.startsWith("json") ? path : [],
  );
  const some = numbers.slice(0, 5);
  return some.flatMap((path) =>
    some.flatMap((limit) => (limit === path ? [] : { is: "below" as const, path, limit })),
  );
}

/** Tests on fields that have only a few values, such as a status. */
function listEqualityTests(all: readonly Fields[]): Extract<ItemFilter, { value: unknown }>[] {
  const kinds = new Map<string, Set<unknown>>();
  for (const fields of all) {
    for (const [path, value] of fields) {
      const seen = kinds.get(path) ?? new Set();
      if (seen.size <= MAX_KINDS && typeof value !== "object") kinds.set(path, seen.add(value));
    }
  }
  const isKind = (value: unknown): value is string | boolean =>
    typeof value === "boolean" || (typeof value === "string" && /^[\p{L}_ -]{1,30}$/u.test(value));
  return [...kinds]
    .filter(([, seen]) => seen.size > 1 && seen.size <= MAX_KINDS && [...seen].every(isKind))
    .slice(0, MAX_TESTS)
    .flatMap(([path, seen]) =>
      [...seen]
        .filter(isKind)
        .flatMap((value) => (["equal", "unequal"] as const).map((is) => ({ is, path, value }))),
    );
}
