import { z } from "zod";
import { EVIDENCE_TYPES, type FiledEvidence, type PromotionEvidence } from "./evidence.js";

export const GateRefusal = z.strictObject({
  reason: z.enum([
    ...["missing", "mismatched", "predicted", "stale", "unverified", "worse"],
    ...["widens_permissions", "target_busy"],
  ] as const),
  detail: z.string(),
});
export type GateRefusal = z.infer<typeof GateRefusal>;

export type NamedEvidence = Partial<Record<PromotionEvidence["type"], FiledEvidence>>;

const FRESH_DAYS = 7;

/**
 * The promotion gate: lists what is wrong with a request's evidence. It shares no code with the
 * checkpoint, which still judges every tool call that a promoted change makes.
 */
export function checkRequest(
  request: NamedEvidence,
  now: { hash: string; live: string; time: number },
): GateRefusal[] {
  return EVIDENCE_TYPES.flatMap((type): GateRefusal | [] => {
    const one = request[type];
    if (one?.type !== type) return { reason: "missing", detail: `It has no ${type}.` };
    if (one.candidate !== now.hash)
      return { reason: "mismatched", detail: `Its ${type} is of another candidate.` };
    if (one.basis === "predicted")
      return { reason: "predicted", detail: `Its ${type} is only a prediction.` };
    if (now.time - one.time > FRESH_DAYS * 86_400_000)
      return { reason: "stale", detail: `Its ${type} is over ${FRESH_DAYS} days old.` };

    if (one.type === "rollback" && one.live !== now.live)
      return { reason: "stale", detail: "What is live has changed since its rollback checkpoint." };
    if (one.type === "verification" && !one.passed)
      return { reason: "unverified", detail: one.detail };
    if (
      one.type === "measurement" &&
      (one.better === "higher" ? one.after < one.before : one.after > one.before)
    )
      return {
        reason: "worse",
        detail: `It takes ${one.metric} from ${one.before} to ${one.after}.`,
      };
    return [];
  });
}
