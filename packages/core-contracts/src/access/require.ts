import { coreFault } from "../faults/fault.js";
import { isWithinCeiling, type Sensitivity } from "../provenance/sensitivity.js";
import type { Caller } from "./caller.js";
import { allows, ControlRight, type Permission } from "./grant.js";

/** What an operation can ask of its caller: a permission, or the right to send one control signal. */
export type Right = Permission | `control:${ControlRight}`;

/** These rights affect the whole store, so they count only in a grant that covers the whole store. */
const STORE_WIDE: readonly Right[] = ["access:manage", "store:manage"];

/** Whether the caller has a right. */
export function isPermitted({ grant, onBehalfOf }: Caller, right: Right): boolean {
  const control = ControlRight.options.find((one) => right === `control:${one}`);
  if (control) return allows(grant.controls, control);
  if (!allows<Right>(grant.permissions, right)) return false;
  if (!STORE_WIDE.includes(right)) return right !== "entities:manage" || !onBehalfOf;
  const { projects, domains, sensitivity } = grant;
  return projects === "all" && domains === "all" && sensitivity === "secret" && !onBehalfOf;
}

/** Throws `permission_denied`, with advice, unless the caller has the right. */
export function requirePermission(caller: Caller, right: Right): void {
  if (isPermitted(caller, right)) return;
  requireTrusted(caller);
  const advice = STORE_WIDE.includes(right)
    ? "Use an owner's key that is open to every project."
    : caller.binding?.identifier === undefined
      ? "Use a key whose profile has it, of someone whose trust allows it."
      : `You do not have it on the channel ${caller.binding.channel}.`;
  throw coreFault("permission_denied", `This needs the ${right} permission. ${advice}`);
}

/** Throws `permission_denied` for an untrusted caller. Use it where no particular right is needed. */
export function requireTrusted({ trust, entityId }: Caller): void {
  if (trust !== "untrusted") return;
  throw coreFault(
    "permission_denied",
    `You have no access. An admin can give it with: keelson entity elevate ${entityId} TRUST`,
  );
}

/** Throws `end_user_missing` if the caller's key requires an end user, and none is named. */
export function requireEndUser(
  { requiresEndUser, onBehalfOf }: Caller,
  named = onBehalfOf?.endUser,
) {
  if (!requiresEndUser || named !== undefined) return;
  throw coreFault(
    "end_user_missing",
    "This key works only for an end user. Name one with x-keelson-end-user, or with onBehalfOf in a program.",
  );
}

/** Throws `scope_denied` unless the caller's grant covers the project and the sensitivity. */
export function requireScope({ grant }: Caller, project: string, level: Sensitivity = "public") {
  if (!allows(grant.projects, project)) {
    const open = [...grant.projects].join(", ") || "none";
    throw coreFault("scope_denied", `project ${project} is closed to you. Open: ${open}.`);
  }
  if (!isWithinCeiling(grant.sensitivity, level)) {
    const advice = `Use ${grant.sensitivity} or lower.`;
    throw coreFault("scope_denied", `sensitivity ${level} is above your ceiling. ${advice}`);
  }
}
