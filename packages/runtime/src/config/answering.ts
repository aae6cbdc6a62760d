import { type AskLimits, RetentionRule } from "@keelson/answering";
import { Name } from "@keelson/core-contracts";
import { z } from "zod";

export interface AskConfig extends Partial<AskLimits> {
  /** A registered tool that answers a question, and its argument for that: `query` by default. */
  readonly research?: { readonly tool: string; readonly argument?: string };
}

export const AskSection = z
  .strictObject({
    research: z.strictObject({ tool: Name, argument: Name.optional() }),
    recordsPerCall: z.int().min(1).max(1000),
    recordsPerQuestion: z.int().min(1).max(10_000),
  })
  .partial();

export const RetentionSection = z.array(RetentionRule);
