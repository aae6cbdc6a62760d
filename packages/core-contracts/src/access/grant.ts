import { z } from "zod";
import { Name } from "../input/names.js";
import { isWithin, Sensitivity } from "../provenance/sensitivity.js";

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
/** As it stands in an event's source, `app://ID`. */
export const AppId = z
  .string()
  .regex(/^\w[\w.-]{0,63}$/, "must be up to 64 letters, digits and _ . -");

export const ControlRight = z.enum(["status", "pause", "resume", "cancel", "approve"]);
export type ControlRight = z.infer<typeof ControlRight>;

/** `all` also covers what does not exist yet, so an owner never needs a migration. */
export type Allowed<Item> = "all" | readonly Item[];
const allowed = <Item extends z.ZodType>(item: Item) =>
  z.union([z.literal("all"), z.array(item).readonly()]);

/** Everything that someone may do. Grants only ever combine by intersection. */
export const Grant = z.strictObject({
  permissions: allowed(Permission),
  projects: allowed(Name),
  domains: allowed(Name),
  tools: allowed(Name),
  /** Whose events it may report. */
  apps: allowed(AppId),
  controls: allowed(ControlRight),
  /** The highest level that may be read or written. */
  sensitivity: Sensitivity,
});
export type Grant = z.infer<typeof Grant>;

/** The part of a grant that a store applies inside its queries. */
export type Scope = Pick<Grant, "projects" | "sensitivity">;

export const FULL_GRANT: Grant = {
  permissions: "all",
  projects: "all",
  domains: "all",
  tools: "all",
  apps: "all",
  controls: "all",
  sensitivity: "secret",
};

export const NO_GRANT: Grant = {
  permissions: [],
  projects: [],
  domains: [],
  tools: [],
  apps: [],
  controls: [],
  sensitivity: "public",
};

export function allows<Item>(list: Allowed<Item>, item: Item): boolean {
  return list === "all" || list.includes(item);
}

export function intersectGrants(a: Grant, b: Grant): Grant {
  return {
    permissions: common(a.permissions, b.permissions),
    projects: common(a.projects, b.projects),
    domains: common(a.domains, b.domains),
    tools: common(a.tools, b.tools),
    apps: common(a.apps, b.apps),
    controls: common(a.controls, b.controls),
    sensitivity: isWithin(a.sensitivity, b.sensitivity) ? b.sensitivity : a.sensitivity,
  };
}

/** The first part in which `wanted` goes beyond `held`, if there is one. */
export function excessOf(wanted: Grant, held: Grant): keyof Grant | undefined {
  if (!isWithin(held.sensitivity, wanted.sensitivity)) return "sensitivity";
  return (["permissions", "projects", "domains", "tools", "apps", "controls"] as const).find(
    (part) => {
      const items: Allowed<string> = wanted[part];
      if (items === "all") return held[part] !== "all";
      return items.some((item) => !allows<string>(held[part], item));
    },
  );
}

function common<Item>(a: Allowed<Item>, b: Allowed<Item>): Allowed<Item> {
  return a === "all" ? b : a.filter((item) => allows(b, item));
}
