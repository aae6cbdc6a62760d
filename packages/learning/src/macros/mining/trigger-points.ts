import { toCanonicalJson } from "@keelson/core-contracts";
import {
  addCalls,
  addWords,
  findEarlierCalls,
  INITIAL_STATE,
  type IsRead,
  isAnswered,
  listCallsAhead,
  type MacroState,
  type ObservedCall,
  type ParsedTurn,
} from "../following/macro-state.js";
import { isNamed } from "../following/named-values.js";
import {
  type Binding,
  type ItemFilter,
  MAX_CALLS,
  type MacroStep,
  type StepCondition,
} from "../routine.js";
import { type CallIndex, type Fields, getValueType, indexCall } from "./call-index.js";

/** A point at which a macro could have been triggered, and what the model did next. */
export interface TriggerPoint {
  readonly run: string;
  readonly call: ObservedCall;
  readonly state: MacroState;
  readonly earlier: ReadonlyMap<string, ObservedCall>;
  readonly ahead: readonly ObservedCall[];
  /** The calls of the model's very next turn, if no user spoke first. */
  readonly next: readonly ObservedCall[];
  /** The model's next call of the same tool, if no user spoke first. */
  readonly again: readonly ObservedCall[];
  /** The same for all trigger points of a run that have no write between them. */
  readonly stretch: string;
  getIndex(call: ObservedCall): CallIndex;
}

export function findTriggerPoints(
  run: string,
  turns: readonly ParsedTurn[],
  tool: string,
  isRead: IsRead,
): TriggerPoint[] {
  const indexes = new Map<ObservedCall, CallIndex>();
  function layout(call: ObservedCall) {
    if (!indexes.has(call)) indexes.set(call, indexCall(call));
    return indexes.get(call) as CallIndex;
  }

  const points: TriggerPoint[] = [];
  let [state, writes] = [INITIAL_STATE, 0];
  for (const [at, turn] of turns.entries()) {
    state = turn.kind === "user" ? addWords(state, turn) : addCalls(state, turn.calls, isRead);
    if (turn.kind === "user") continue;
    writes += turn.calls.filter(({ name }) => !isRead(name)).length;
    const own = turn.calls.filter(
      (one) => one.name === tool && isAnswered(one) && state.made.includes(one),
    );
    if (own.length === 0) continue;
    const following = turns[at + 1];
    const ahead = listCallsAhead(turns, at, isRead);
    const shared = {
      run,
      state,
      stretch: `${run} ${writes}`,
      getIndex: layout,
      ahead,
      again: ahead
        .filter(({ name }) => name === tool)
        .slice(0, 1)
        .filter((one) => isBeforeUser(turns, at, one)),
      next: following?.kind === "model" ? following.calls : [],
    };
    for (const call of own)
      points.push({ ...shared, call, earlier: findEarlierCalls(state, call) });
  }
  return points;
}

function isBeforeUser(turns: readonly ParsedTurn[], at: number, call: ObservedCall): boolean {
  const first = turns
    .slice(at + 1)
    .find((turn) => turn.kind === "user" || turn.calls.includes(call));
  return first?.kind === "model";
}

/** The items of a step's list, or one empty item for a step that has none. */
export function listItems(point: TriggerPoint, { each }: MacroStep): readonly Fields[] {
  if (!each) return [new Map()];
  const holder = each.earlier === undefined ? point.call : point.earlier.get(each.earlier);
  return (holder && point.getIndex(holder).lists.get(each.path)) ?? [];
}

/** The arguments that a step gives for an item, if every value is there. */
export function resolveArguments(
  point: TriggerPoint,
  step: MacroStep,
  item: Fields,
): string | undefined {
  const entries = Object.entries(step.with).map(
    ([name, binding]) => [name, resolveBinding(point, binding, item)] as const,
  );
  const isWhole = entries.every(([, value]) => value !== undefined);
  return isWhole ? toCanonicalJson(Object.fromEntries(entries)) : undefined;
}

function resolveBinding({ call, earlier, getIndex }: TriggerPoint, binding: Binding, item: Fields) {
  if (binding.from === "constant") return binding.value;
  const holder = binding.from === "earlier" ? earlier.get(binding.tool) : call;
  const value = (binding.from === "item" ? item : holder && getIndex(holder).fields)?.get(
    binding.path,
  );
  const type = getValueType(value);
  if (type !== binding.type && !(type === "word" && binding.type === "string")) return undefined;
  if (isEmpty(value) && type !== "object") return undefined;
  if (binding.asText) return `${value}`;
  return binding.from === "call" && binding.plus ? (value as number) + binding.plus : value;
}

export function meetsCondition({ call, getIndex }: TriggerPoint, when: StepCondition | undefined) {
  if (!when) return true;
  const value = getIndex(call).fields.get(when.path) ?? null;
  if ("value" in when) return (value === when.value) === (when.is === "equal");
  if (when.is === "below")
    return (value as number) < (getIndex(call).fields.get(when.limit) as number);
  return isEmpty(value) === (when.is === "absent");
}

/** Whether JMESPath treats a value as false. */
export const isEmpty = (value: unknown) =>
  typeof value === "object" ? Object.keys(value ?? {}).length === 0 : !value && value !== 0;

export function filterItems(
  { state }: TriggerPoint,
  only: ItemFilter | undefined,
  items: readonly Fields[],
) {
  const picked = items.filter((item, at) => {
    if (!only || only.is === "first") return !only || at === 0;
    if ("value" in only) return (item.get(only.path) === only.value) === (only.is === "equal");
    return isNamed(state.lately, item.get(only.path));
  });
  const isAll =
    only?.is === "namedOrAll" && !items.some((item) => isNamed(state.said, item.get(only.path)));
  const taken = isAll ? items : picked;
  return taken.length > MAX_CALLS ? [] : taken;
}
