import { z } from "zod";
import { Name } from "../input/names.js";
import { isWithinCeiling, Sensitivity } from "../provenance/sensitivity.js";

/** The kinds of action that a grant can allow. */
export const Permission = z.enum([
  "memory:read",
  "memory:propose",
  "memory:write",
  "memory:review",
  "events:read",
  "events:write",
  "query",
  "edge:request",
  "runs:start",
  "runs:report",
  "runs:verify",
  "entities:manage",
  "access:manage",
  "store:manage",
]);
export type Permission = z.infer<typeof Permission>;

/** The app whose events are Keelson's own. */
export const OWN_APP = "keelson";
/** The id of an app that reports events, as it appears in an event's source: `app://ID`. */
export const AppId = z
  .string()
  .regex(/^\w[\w.-]{0,63}$/, "must be up to 64 letters, digits and _ . -");

/** The control signals that a grant can allow someone to send to a run. */
export const ControlRight = z.enum(["status", "pause", "resume", "cancel", "approve"]);
export type ControlRight = z.infer<typeof ControlRight>;

/**
 * A list of allowed items, or `all`. That also covers items added later, so an owner's grant never
 * needs a migration.
 */
export type Allowed<Item> = "all" | readonly Item[];
const buildAllowedSchema = <Item extends z.ZodType>(item: Item) =>
  z.union([z.literal("all"), z.array(item).readonly()]);

/** Everything that someone may do. Grants only ever combine by intersection. */
export const Grant = z.strictObject({
  permissions: buildAllowedSchema(Permission),
  projects: buildAllowedSchema(Name),
  domains: buildAllowedSchema(Name),
  tools: buildAllowedSchema(Name),
  /** The apps whose events the holder may report. */
  apps: buildAllowedSchema(AppId),
  controls: buildAllowedSchema(ControlRight),
  /** The highest level that may be read or written. */
  sensitivity: Sensitivity,
});
export type Grant = z.infer<typeof Grant>;

/** The part of a grant that a store applies inside its queries. */
export type Scope = Pick<Grant, "projects" | "sensitivity">;

/** Allows everything, in every project. */
export const FULL_GRANT: Grant = {
  permissions: "all",
  projects: "all",
  domains: "all",
  tools: "all",
  apps: "all",
  controls: "all",
  sensitivity: "secret",
};

/** Allows nothing. */
export const NO_GRANT: Grant = {
  permissions: [],
  projects: [],
  domains: [],
  tools: [],
  apps: [],
  controls: [],
  sensitivity: "public",
};

/** Whether one part of a grant, such as its `projects`, includes an item. */
export function allows<Item>(list: Allowed<Item>, item: Item): boolean {
  return list === "all" || list.includes(item);
}

/** Returns the grant that allows only what both grants allow. */
export function intersectGrants(a: Grant, b: Grant): Grant {
  return {
    permissions: intersectAllowed(a.permissions, b.permissions),
    projects: intersectAllowed(a.projects, b.projects),
    domains: intersectAllowed(a.domains, b.domains),
    tools: intersectAllowed(a.tools, b.tools),
    apps: intersectAllowed(a.apps, b.apps),
    controls: intersectAllowed(a.controls, b.controls),
    sensitivity: isWithinCeiling(a.sensitivity, b.sensitivity) ? b.sensitivity : a.sensitivity,
  };
}

/**
 * Names the first part, such as `projects`, in which `wanted` allows more than `held`. Undefined if
 * there is none.
 */
export function findGrantExcess(wanted: Grant, held: Grant): keyof Grant | undefined {
  if (!isWithinCeiling(held.sensitivity, wanted.sensitivity)) return "sensitivity";
  return (["permissions", "projects", "domains", "tools", "apps", "controls"] as const).find(
    (part) => {
      const items: Allowed<string> = wanted[part];
      if (items === "all") return held[part] !== "all";
      return items.some((item) => !allows<string>(held[part], item));
    },
  );
}

function intersectAllowed<Item>(a: Allowed<Item>, b: Allowed<Item>): Allowed<Item> {
  return a === "all" ? b : a.filter((item) => allows(b, item));
}
