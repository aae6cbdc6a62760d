import type { Caller } from "@keelson/core-contracts";
import { isPermitted, isPersonalProject, isTrustedOrigin } from "@keelson/core-contracts";
import type { ReviewReason } from "../model/kinds.js";
import { describesProject, type MemoryType, SENSITIVE_DOMAINS } from "../model/labels.js";
import type { WriteReceipt } from "../model/receipt.js";
import { mayReview } from "../model/visibility.js";
import { isOwnPersonalProject } from "../scopes/personal-projects.js";

export interface WriteFacts {
  readonly project: string;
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
  // A model that was steered in one project must not reach all the others, whatever its key.
  if (isPersonalProject(write.project) && !isTrustedOrigin(caller.speaksAs.user)) return "personal";
  if (mayReview(caller) || isOwnPersonalProject(caller, write.project)) return undefined;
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
