import { highestSensitivity, weakestOrigin } from "@keelson/core-contracts";
import type { Labels } from "./step.js";

/** The labels of text derived from all of these. */
export function combined(first: Labels, ...others: Labels[]): Labels {
  return {
    origin: weakestOrigin(first.origin, ...others.map(({ origin }) => origin)),
    sensitivity: highestSensitivity(first.sensitivity, ...others.map((o) => o.sensitivity)),
  };
}
