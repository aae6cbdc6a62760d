import { canonicalJson } from "@keelson/core-contracts/internal";
import { isNamed } from "../following/said.js";
import {
  type Beat,
  callsAhead,
  EMPTY,
  earlierThan,
  type IsRead,
  isAnswered,
  type Made,
  type Scene,
  withCalls,
  withWords,
} from "../following/scene.js";
import { type Binding, type Condition, MAX_CALLS, type MacroStep, type Pick } from "../routine.js";
import { type Fields, type Layout, layoutOf, typeOf } from "./fields.js";

/** A point at which a macro could have been triggered, and what the model did next. */
export interface Occasion {
  readonly run: string;
  readonly call: Made;
  readonly scene: Scene;
  readonly earlier: ReadonlyMap<string, Made>;
  readonly ahead: readonly Made[];
  /** The calls of the model's very next turn, if no user spoke first. */
  readonly next: readonly Made[];
  /** The model's next call of the same tool, if no user spoke first. */
  readonly again: readonly Made[];
  /** The same for all trigger points of a run that have no write between them. */
  readonly stretch: string;
  layoutOf(call: Made): Layout;
}

export function occasionsIn(
  run: string,
  beats: readonly Beat[],
  tool: string,
  isRead: IsRead,
): Occasion[] {
  const layouts = new Map<Made, Layout>();
  function layout(call: Made) {
    if (!layouts.has(call)) layouts.set(call, layoutOf(call));
    return layouts.get(call) as Layout;
  }

  const occasions: Occasion[] = [];
  let [scene, writes] = [EMPTY, 0];
  for (const [at, beat] of beats.entries()) {
    scene = beat.kind === "user" ? withWords(scene, beat) : withCalls(scene, beat.calls, isRead);
    if (beat.kind === "user") continue;
    writes += beat.calls.filter(({ name }) => !isRead(name)).length;
    const own = beat.calls.filter(
      (one) => one.name === tool && isAnswered(one) && scene.made.includes(one),
    );
    if (own.length === 0) continue;
    const following = beats[at + 1];
    const ahead = callsAhead(beats, at, isRead);
    const shared = {
      run,
      scene,
      stretch: `${run} ${writes}`,
      layoutOf: layout,
      ahead,
      again: ahead
        .filter(({ name }) => name === tool)
        .slice(0, 1)
        .filter((one) => isBeforeUser(beats, at, one)),
      next: following?.kind === "model" ? following.calls : [],
    };
    for (const call of own) occasions.push({ ...shared, call, earlier: earlierThan(scene, call) });
  }
  return occasions;
}

function isBeforeUser(beats: readonly Beat[], at: number, call: Made): boolean {
  const first = beats
    .slice(at + 1)
    .find((beat) => beat.kind === "user" || beat.calls.includes(call));
  return first?.kind === "model";
}

/** The items of a step's list, or one empty item for a step that has none. */
export function itemsAt(occasion: Occasion, { each }: MacroStep): readonly Fields[] {
  if (!each) return [new Map()];
  const holder = each.earlier === undefined ? occasion.call : occasion.earlier.get(each.earlier);
  return (holder && occasion.layoutOf(holder).lists.get(each.path)) ?? [];
}

/** The arguments that a step gives for an item, if every value is there. */
export function argumentsAt(occasion: Occasion, step: MacroStep, item: Fields): string | undefined {
  const entries = Object.entries(step.with).map(
    ([name, binding]) => [name, boundValue(occasion, binding, item)] as const,
  );
  const isWhole = entries.every(([, value]) => value !== undefined);
  return isWhole ? canonicalJson(Object.fromEntries(entries)) : undefined;
}

function boundValue({ call, earlier, layoutOf }: Occasion, binding: Binding, item: Fields) {
  if (binding.from === "constant") return binding.value;
  const holder = binding.from === "earlier" ? earlier.get(binding.tool) : call;
  const value = (binding.from === "item" ? item : holder && layoutOf(holder).fields)?.get(
    binding.path,
  );
  const type = typeOf(value);
  if (type !== binding.type && !(type === "word" && binding.type === "string")) return undefined;
  if (isEmpty(value) && type !== "object") return undefined;
  if (binding.asText) return `${value}`;
  return binding.from === "call" && binding.plus ? (value as number) + binding.plus : value;
}

export function holdsAt({ call, layoutOf }: Occasion, when: Condition | undefined) {
  if (!when) return true;
  const value = layoutOf(call).fields.get(when.path) ?? null;
  if ("value" in when) return (value === when.value) === (when.is === "equal");
  if (when.is === "below")
    return (value as number) < (layoutOf(call).fields.get(when.limit) as number);
  return isEmpty(value) === (when.is === "absent");
}

/** Whether JMESPath treats a value as false. */
export const isEmpty = (value: unknown) =>
  typeof value === "object" ? Object.keys(value ?? {}).length === 0 : !value && value !== 0;

export function pickedAt({ scene }: Occasion, only: Pick | undefined, items: readonly Fields[]) {
  const picked = items.filter((item, at) => {
    if (!only || only.is === "first") return !only || at === 0;
    if ("value" in only) return (item.get(only.path) === only.value) === (only.is === "equal");
    return isNamed(scene.lately, item.get(only.path));
  });
  const isAll =
    only?.is === "namedOrAll" && !items.some((item) => isNamed(scene.said, item.get(only.path)));
  const taken = isAll ? items : picked;
  return taken.length > MAX_CALLS ? [] : taken;
}
