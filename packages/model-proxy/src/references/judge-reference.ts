import type { Reference } from "./list-references.js";
import type { Claim } from "./reference-table.js";

/** An earlier claim, as the present caller stands to it. */
export interface KnownClaim {
  readonly basis: Claim["basis"];
  readonly isOwn: boolean;
}

/** Whether a caller may name something, and the claim that doing so makes. */
export type ReferenceVerdict =
  | { readonly kind: "allowed"; readonly claim?: Claim["basis"] }
  | { readonly kind: "foreign" }
  /** An item that no reply through the gateway has had. */
  | { readonly kind: "unknown" };

/**
 * An item is its reply's customer's. A container is the first one's to use it, since it keeps what
 * is done in it. So is an upload that is attached for a customer, since it may be their own document.
 * A file is everyone's once the service has used it with no customer, or offered it to two.
 */
export function judgeReference(
  { kind, use }: Reference,
  claims: readonly KnownClaim[],
  isForCustomer: boolean,
): ReferenceVerdict {
  if (use === "produced") return { kind: "allowed", claim: use };
  if (claims.some(({ isOwn, basis }) => isOwn || basis === "shared")) return { kind: "allowed" };
  if (claims.length === 0) {
    if (kind === "item") return { kind: "unknown" };
    if (kind === "container") return { kind: "allowed", claim: "produced" };
    return { kind: "allowed", claim: isForCustomer ? use : "shared" };
  }
  const isOfferedAgain = use === "offered" && claims.some(({ basis }) => basis === "offered");
  return kind === "file" && isOfferedAgain
    ? { kind: "allowed", claim: "shared" }
    : { kind: "foreign" };
}
