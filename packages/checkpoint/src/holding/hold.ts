import { Sensitivity } from "@keelson/core-contracts";
import { Allowance, Verdict } from "@keelson/safety";
import { z } from "zod";
import { Approver } from "./approver.js";

/** What a hold is about. All of a hold's text is here, in the event's payload, where redaction can reach it. */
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
    /** What a yes may allow for the rest of the conversation. */
    covers: z.array(Allowance).optional(),
    /** The client put it to a person in its own prompt, so its result means that they said yes. */
    isPrompted: z.boolean().optional(),
    /** The rates that it counts against if a yes in the client's own prompt runs it. */
    rates: z
      .array(z.object({ rule: z.string(), max: z.number(), seconds: z.number().optional() }))
      .optional(),
  }),
  z.object({
    kind: z.literal("result"),
    tool: z.string(),
    endUser: z.string().optional(),
    text: z.string(),
  }),
  /** A workflow asks for permission to go on. */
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
export type HeldCall = Held & { kind: "call" };

/**
 * An `approved` call becomes `used` at the one attempt that it lets through. An `allowed` hold was
 * approved permanently: its allowance lets calls through, so that revoking the allowance stops them,
 * and until one has gone through, its call can be redeemed by id. An unknown outcome is settled as `done` or `not_done`. A
 * hold is `withdrawn` when its run is cancelled, or stops needing the answer.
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

/** A person's latest answer to a hold. */
export const GivenAnswer = Approver.extend({ time: z.int(), always: z.boolean().optional() });

/** The request that an approved call was given to, kept until the call's result has been seen. */
export const Handover = z.object({ attempt: z.string(), callId: z.string() });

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
  answer: GivenAnswer.optional(),
  handover: Handover.optional(),
});
export type Hold = z.infer<typeof Hold>;

/** A hold with one of these statuses bears on no later call, unless it has a handover. */
export const SPENT: readonly HoldStatus[] = ["used", "withdrawn"];

export const isAllowedAlways = ({ status, answer }: Hold) =>
  status === "allowed" || answer?.always === true;
