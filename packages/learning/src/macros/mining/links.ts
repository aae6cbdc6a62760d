import { toCanonicalJson } from "@keelson/core-contracts";
import type { ObservedCall } from "../following/macro-state.js";
import type { Binding, MacroStep, ValueType } from "../routine.js";
import {
  type CallIndex,
  getValueType,
  isPlainName,
  LAST,
  toValueKey,
  type ValueLocation,
} from "./call-index.js";
import type { TriggerPoint } from "./trigger-points.js";

/* A link is a step with no condition yet: one explanation of where a later call's arguments came from. */

/** How many later calls are examined, and how many explanations are kept for each. */
const MAX_AHEAD = 30;
const MAX_EXPLANATIONS = 8;
const MAX_CONSTANT = 200;

type List = MacroStep["each"];

/** Finds every link that explains one of the calls after a trigger point. */
export function findLinks(point: TriggerPoint, mayCall: (tool: string) => boolean): MacroStep[] {
  return point.ahead
    .slice(0, MAX_AHEAD)
    .filter(({ name, arguments: given }) => mayCall(name) && Object.keys(given).every(isPlainName))
    .flatMap((later) =>
      findSourceLists(point, later).flatMap((each) => explainCall(point, later, each)),
    );
}

/** An id that a result gives as a number may be passed on as text. */
function locateValue(
  { places }: CallIndex,
  value: unknown,
): readonly (ValueLocation & { asText?: true })[] {
  const asNumber = typeof value === "string" && /^\d+$/.test(value) ? places.get(value) : undefined;
  return (
    places.get(toValueKey(value) ?? "") ??
    asNumber?.map((place) => ({ ...place, asText: true })) ??
    []
  );
}

/**
 * The lists that a later call may loop over: none, or any that holds one of its values. A list in
 * an earlier result counts only once the model has started on its items.
 */
function findSourceLists({ call, earlier, getIndex }: TriggerPoint, later: ObservedCall): List[] {
  const within = (holder: ObservedCall, { arguments: given }: ObservedCall) =>
    Object.values(given).flatMap((value) =>
      locateValue(getIndex(holder), value).flatMap(({ list }) => list ?? []),
    );
  const begun = [...earlier.values()].flatMap((holder) =>
    later.name === call.name && holder.name !== call.name
      ? [...new Set(within(holder, later))]
          .filter((path) => within(holder, call).includes(path))
          .map((path) => ({ path, earlier: holder.name }))
      : [],
  );
  return [undefined, ...[...new Set(within(call, later))].map((path) => ({ path })), ...begun];
}

function explainCall(point: TriggerPoint, later: ObservedCall, each: List): MacroStep[] {
  let explanations: Record<string, Binding>[] = [{}];
  for (const [name, value] of Object.entries(later.arguments)) {
    const bindings = findBindings(point, later, name, value, each);
    explanations = explanations
      .flatMap((account) => bindings.map((binding) => ({ ...account, [name]: binding })))
      .slice(0, MAX_EXPLANATIONS);
  }
  // A call that takes no value from the trigger is linked to it only if it comes straight after.
  const isTied = (account: Record<string, Binding>) =>
    Object.values(account).some(({ from }) => from === (each ? "item" : "call")) ||
    (!each && point.next.includes(later));
  return explanations.filter(isTied).map((account) => ({ tool: later.name, with: account, each }));
}

function findBindings(
  point: TriggerPoint,
  later: ObservedCall,
  name: string,
  value: unknown,
  each: List,
) {
  const { call, earlier, getIndex } = point;
  const type = getValueType(value) as ValueType;
  const findPaths = (holder: ObservedCall | undefined, list?: string) =>
    (holder ? locateValue(getIndex(holder), value) : [])
      .filter(
        (place) => place.list === list && (later.name === call.name || !place.path.includes(LAST)),
      )
      .slice(0, 3)
      // Only a whole line of text has to be one word.
      .map(({ path, asText }) => {
        if (asText) return { path, type: "number" as const, asText };
        const isLine = path === "trim(text)" || list?.startsWith("split(");
        return { path, type: type === "word" && !isLine ? ("string" as const) : type };
      });

  const holder = each?.earlier === undefined ? call : earlier.get(each.earlier);
  const near: Binding[] = [
    ...(each ? findPaths(holder, each.path) : []).map((one) => ({ from: "item" as const, ...one })),
    ...findPaths(call).map((one) => ({ from: "call" as const, ...one })),
  ];
  if (near.length > 0) return near;

  const before = call.arguments[name];
  const counted: Binding[] =
    later.name === call.name && typeof before === "number" && typeof value === "number"
      ? [{ from: "call", path: findArgumentPath(point, name), type, plus: value - before }]
      : [];
  const far = [...earlier.values()].flatMap((one) =>
    findPaths(one).map((place) => ({ from: "earlier" as const, tool: one.name, ...place })),
  );
  return [...counted, ...far.slice(-2), ...toConstantBinding(value)];
}

function findArgumentPath({ call, getIndex }: TriggerPoint, name: string): string {
  const paths = [...getIndex(call).fields.keys()];
  return paths.find((path) => path.replaceAll('"', "") === `arguments.${name}`) ?? "arguments";
}

function toConstantBinding(value: unknown): Binding[] {
  const print = toCanonicalJson(value);
  const fits = print.length <= MAX_CONSTANT && !print.includes("${{") && value !== null;
  return fits ? [{ from: "constant", value: value as never }] : [];
}
