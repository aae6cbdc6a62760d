import { Sensitivity } from "@keelson/core-contracts";
import { Verdict } from "@keelson/safety";
import { z } from "zod";

/** What a hold is about. In a journal, this is all of it that redaction can reach. */
export const Held = z.discriminatedUnion("kind", [
  z.object({
    kind: z.literal("call"),
    tool: z.string(),
    endUser: z.string().optional(),
    /** As canonical JSON, with credentials redacted. */
    arguments: z.string(),
    /** A hash of the arguments as they were, if any was redacted. */
    original: z.string().optional(),
    folder: z.string().optional(),
    verdict: Verdict,
  }),
  z.object({
    kind: z.literal("result"),
    tool: z.string(),
    endUser: z.string().optional(),
    text: z.string(),
  }),
  /** A workflow asks for leave to go on. */
  z.object({
    kind: z.literal("question"),
    workflow: z.string(),
    endUser: z.string().optional(),
    text: z.string(),
  }),
  /** A call was started, and nothing says whether it took effect. */
  z.object({
    kind: z.literal("outcome"),
    tool: z.string(),
    endUser: z.string().optional(),
    arguments: z.string(),
    /** Why there was no answer, unless it was a crash. */
    detail: z.string().optional(),
  }),
]);
export type Held = z.infer<typeof Held>;

/**
 * An approved call is `used` by the one attempt that it lets through. One that is `allowed` for good lets no attempt
 * through by itself, which would outlive its allowance, but its call can still be fetched by its id. An unknown outcome
 * is settled as `done` or `not_done`. A hold is `withdrawn` when its run is cancelled, or no longer needs the answer.
 */
export const HoldStatus = z.enum([
  "waiting",
  "approved",
  "allowed",
  "declined",
  "used",
  "done",
  "not_done",
  "withdrawn",
]);
export type HoldStatus = z.infer<typeof HoldStatus>;

/** A hold with one of these statuses can no longer be answered, and lets no call through by itself. */
export const CLOSED: readonly HoldStatus[] = ["used", "allowed", "withdrawn"];

/** Something in a run that waits for a person. */
export const Hold = z.object({
  id: z.string(),
  project: z.string(),
  run: z.string(),
  actor: z.string(),
  holder: z.string(),
  sensitivity: Sensitivity,
  status: HoldStatus,
  time: z.int(),
  expiresAt: z.int(),
  held: Held,
});
export type Hold = z.infer<typeof Hold>;
