import { AppManifest, RetentionRule } from "@keelson/answering";
import { Name, parseYaml } from "@keelson/core-contracts";
import { z } from "zod";
import { readText } from "./read-text.js";

export const AskSection = z
  .strictObject({
    research: z.strictObject({ tool: Name, argument: Name.optional() }),
    recordsPerCall: z.int().min(1).max(1000),
    recordsPerQuestion: z.int().min(1).max(10_000),
  })
  .partial();

export const RetentionSection = z.array(RetentionRule);

/** JSON is YAML too. */
export const readManifest = (file: string) => parseYaml(AppManifest, readText(file), file);
