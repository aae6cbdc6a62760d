import { canonicalJson } from "@keelson/core-contracts/internal";
import type { Made } from "../following/scene.js";
import type { Binding, MacroStep, ValueType } from "../routine.js";
import { isPlainName, LAST, type Layout, type Place, printOf, typeOf } from "./fields.js";
import type { Occasion } from "./occasions.js";

/*
 * A link is a step with no condition yet: one explanation of where a later call's arguments came
 * from.
 */

/** How many later calls are examined, and how many explanations are kept for each. */
const MAX_AHEAD = 30;
const MAX_ACCOUNTS = 8;
const MAX_CONSTANT = 200;

type List = MacroStep["each"];

/** Finds every link that explains one of the calls after a trigger point. */
export function linksAt(occasion: Occasion, mayCall: (tool: string) => boolean): MacroStep[] {
  return occasion.ahead
    .slice(0, MAX_AHEAD)
    .filter(({ name, arguments: given }) => mayCall(name) && Object.keys(given).every(isPlainName))
    .flatMap((later) =>
      listsFor(occasion, later).flatMap((each) => linksTo(occasion, later, each)),
    );
}

/** An id that a result gives as a number may be passed on as text. */
function placesOf({ places }: Layout, value: unknown): readonly (Place & { asText?: true })[] {
  const asNumber = typeof value === "string" && /^\d+$/.test(value) ? places.get(value) : undefined;
  return (
    places.get(printOf(value) ?? "") ?? asNumber?.map((place) => ({ ...place, asText: true })) ?? []
  );
}

/**
 * The lists that a later call may loop over: none, or any that holds one of its values. A list in
 * an earlier result counts only once the model has started on its items.
 */
function listsFor({ call, earlier, layoutOf }: Occasion, later: Made): List[] {
  const within = (holder: Made, { arguments: given }: Made) =>
    Object.values(given).flatMap((value) =>
      placesOf(layoutOf(holder), value).flatMap(({ list }) => list ?? []),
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

function linksTo(occasion: Occasion, later: Made, each: List): MacroStep[] {
  let accounts: Record<string, Binding>[] = [{}];
  for (const [name, value] of Object.entries(later.arguments)) {
    const bindings = bindingsOf(occasion, later, name, value, each);
    accounts = accounts
      .flatMap((account) => bindings.map((binding) => ({ ...account, [name]: binding })))
      .slice(0, MAX_ACCOUNTS);
  }
  // A call that takes no value from the trigger is linked to it only if it comes straight after.
  const isTied = (account: Record<string, Binding>) =>
    Object.values(account).some(({ from }) => from === (each ? "item" : "call")) ||
    (!each && occasion.next.includes(later));
  return accounts.filter(isTied).map((account) => ({ tool: later.name, with: account, each }));
}

function bindingsOf(occasion: Occasion, later: Made, name: string, value: unknown, each: List) {
  const { call, earlier, layoutOf } = occasion;
  const type = typeOf(value) as ValueType;
  const pathsIn = (holder: Made | undefined, list?: string) =>
    (holder ? placesOf(layoutOf(holder), value) : [])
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
    ...(each ? pathsIn(holder, each.path) : []).map((one) => ({ from: "item" as const, ...one })),
    ...pathsIn(call).map((one) => ({ from: "call" as const, ...one })),
  ];
  if (near.length > 0) return near;

  const before = call.arguments[name];
  const counted: Binding[] =
    later.name === call.name && typeof before === "number" && typeof value === "number"
      ? [{ from: "call", path: pathOfArgument(occasion, name), type, plus: value - before }]
      : [];
  const far = [...earlier.values()].flatMap((one) =>
    pathsIn(one).map((place) => ({ from: "earlier" as const, tool: one.name, ...place })),
  );
  return [...counted, ...far.slice(-2), ...constantOf(value)];
}

function pathOfArgument({ call, layoutOf }: Occasion, name: string): string {
  const paths = [...layoutOf(call).fields.keys()];
  return paths.find((path) => path.replaceAll('"', "") === `arguments.${name}`) ?? "arguments";
}

function constantOf(value: unknown): Binding[] {
  const print = canonicalJson(value);
  const fits = print.length <= MAX_CONSTANT && !print.includes("${{") && value !== null;
  return fits ? [{ from: "constant", value: value as never }] : [];
}
