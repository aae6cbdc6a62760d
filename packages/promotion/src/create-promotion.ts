import { parse } from "@keelson/core-contracts";
import { CanarySettings } from "./canary/bounds.js";
import { createTraffic, type Traffic } from "./canary/traffic.js";
import type { PromotionDeps } from "./deps.js";

/** The stores must be migrated, and must know `promotionEvents` and `CandidateKind`. */
export interface PromotionOptions
  extends Pick<PromotionDeps, "database" | "journal" | "artifacts" | "now" | "ids" | "subjects">,
    Partial<Pick<PromotionDeps, "promotesReadOnlyMacros">> {
  /** By default a quarter of runs get a candidate on trial, with a margin of 0.1 at 95% confidence. */
  readonly canary?: Partial<CanarySettings>;
}

/** The `promotion` service that `promotionOperations` and `advanceCandidates` take. */
export interface Promotion extends PromotionDeps {
  readonly traffic: Traffic;
}

/** Builds the promotion service over stores that a host shares with other packages. */
export function createPromotion({
  canary = {},
  promotesReadOnlyMacros = () => false,
  ...given
}: PromotionOptions): Promotion {
  const settings = parse(CanarySettings, canary, "canary");
  const traffic = createTraffic({ ...given, settings });
  return { ...given, settings, traffic, promotesReadOnlyMacros, onMoved: traffic.clearCache };
}
