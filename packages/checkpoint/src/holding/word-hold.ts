import { explainVerdict, listObjections, type Verdict } from "@keelson/safety";
import type { Offers } from "./offers.js";

const MAX_REASONS = 3;

/** Words a hold for the person who reads it in their client's own prompt, where the call still waits to run. */
export function wordPrompt(
  tool: string,
  verdict: Verdict,
  { conversation }: Partial<Offers> = {},
): string {
  const reasons = listObjections(verdict).map((one) => explainVerdict(one).replace(/\.$/, ""));
  const more = reasons.length - MAX_REASONS;
  return [
    `Keelson held ${tool}:`,
    `${reasons.slice(0, MAX_REASONS).join(". Also, ")}.`,
    ...(more > 0 ? [`There are ${more} more reasons.`] : []),
    conversation ? `A yes also allows ${conversation}.` : "A yes allows this call only.",
  ].join(" ");
}
