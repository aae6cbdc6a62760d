import type { Caller } from "@keelson/core-contracts";
import { isPermitted } from "@keelson/core-contracts";
import type { ReviewReason } from "../model/kinds.js";
import { describesProject, type MemoryType, SENSITIVE_DOMAINS } from "../model/labels.js";
import type { WriteReceipt } from "../model/receipt.js";
import { mayReview } from "../model/visibility.js";

export interface WriteFacts {
  readonly type: MemoryType;
  readonly domain?: string;
  readonly changesTrusted: boolean;
  readonly conflictsWithTrusted: boolean;
}

/**
 * Returns the reason that a write must wait for a person, if there is one. A label can cause a
 * review, but no label can avoid one.
 */
export function findReviewReason(caller: Caller, write: WriteFacts): ReviewReason | undefined {
  if (mayReview(caller)) return undefined;
  if (!isPermitted(caller, "memory:write")) return "proposed";
  if (describesProject(write.type)) return "project_update";
  if (write.changesTrusted) return "changes_trusted";
  if (write.conflictsWithTrusted) return "conflicts_with_trusted";
  return SENSITIVE_DOMAINS.includes(write.domain ?? "") ? "sensitive_domain" : undefined;
}

/** A confirmation asks whether it may be kept at all. A review asks whether it is true. */
export function toWriteOutcome(
  hold: ReviewReason | undefined,
): Pick<WriteReceipt, "outcome" | "reason" | "note"> {
  if (!hold) return { outcome: "committed" };
  const outcome = hold === "sensitive_domain" ? "confirmation_required" : "review_required";
  return { outcome, reason: hold, note: "Ask the user to run: keelson review" };
}
