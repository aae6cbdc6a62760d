import { coreFault } from "../faults/fault.js";
import { isWithin, type Sensitivity } from "../provenance/sensitivity.js";
import type { Caller } from "./caller.js";
import { allows, ControlRight, type Permission } from "./grant.js";

/** What an operation can ask of its caller: a permission, or the right to send one control signal. */
export type Right = Permission | `control:${ControlRight}`;

/** These reach across the whole store, so they count only in a grant that does too. */
const STORE_WIDE: readonly Right[] = ["access:manage", "store:manage"];

export function isPermitted({ grant, onBehalfOf }: Caller, right: Right): boolean {
  const control = ControlRight.options.find((one) => right === `control:${one}`);
  if (control) return allows(grant.controls, control);
  if (!allows<Right>(grant.permissions, right)) return false;
  if (!STORE_WIDE.includes(right)) return right !== "entities:manage" || !onBehalfOf;
  const { projects, domains, sensitivity } = grant;
  return projects === "all" && domains === "all" && sensitivity === "secret" && !onBehalfOf;
}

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

/** For what needs no particular right, and is still not for strangers. */
export function requireTrusted({ trust, entityId }: Caller): void {
  if (trust !== "untrusted") return;
  throw coreFault(
    "permission_denied",
    `You have no access. An admin can give it with: keelson entity elevate ${entityId} TRUST`,
  );
}

/** Refuses a project, or a sensitivity, that the caller's grant does not reach. */
export function requireScope({ grant }: Caller, project: string, level: Sensitivity = "public") {
  if (!allows(grant.projects, project)) {
    const open = [...grant.projects].join(", ") || "none";
    throw coreFault("scope_denied", `project ${project} is closed to you. Open: ${open}.`);
  }
  if (!isWithin(grant.sensitivity, level)) {
    const advice = `Use ${grant.sensitivity} or lower.`;
    throw coreFault("scope_denied", `sensitivity ${level} is above your ceiling. ${advice}`);
  }
}
