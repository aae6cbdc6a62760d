import { Name } from "@keelson/core-contracts";
import { z } from "zod";

export const MemoryType = z.enum([
  "fact",
  "preference",
  "schedule",
  "decision",
  "procedure",
  "lesson",
  "episode",
  "open_loop",
  "goal",
  "state",
]);
export type MemoryType = z.infer<typeof MemoryType>;

/** A project has one of each at a time, and only a person changes it. */
export const describesProject = (type: MemoryType) => type === "goal" || type === "state";

/** Two things that happened, or that remain to be done, cannot disagree. */
export const canConflict = (type: MemoryType) =>
  !describesProject(type) && type !== "episode" && type !== "open_loop";

export const Domain = Name.toLowerCase();

export const SENSITIVE_DOMAINS = ["health", "finance", "legal", "family", "beliefs", "identity"];

export const People = z.array(Name).max(50);

export const Role = z.enum(["user", "assistant", "runtime"]);
export type Role = z.infer<typeof Role>;
