import { defineEvent, Id } from "@keelson/core-contracts/internal";
import { Admission, Allowance, Verdict } from "@keelson/safety/internal";
import { z } from "zod";
import { Held, HoldStatus } from "./holding/hold.js";

const ofRuns = { producers: ["execution"], consumers: ["execution"] };
const own = { producers: ["checkpoint"], consumers: ["checkpoint"] };
const unread = { producers: ["checkpoint"], consumers: [] };

export const CallJudged = defineEvent({
  type: "checkpoint.call_judged",
  summary: "A tool call was allowed, held or denied, and why.",
  ...ofRuns,
  payload: z.strictObject({
    callId: z.string(),
    tool: z.string(),
    verdict: Verdict,
    hold: Id.optional(),
    /** The verdict was only recorded, and the call went ahead. */
    observed: z.boolean().optional(),
  }),
});

export const ResultAdmitted = defineEvent({
  type: "checkpoint.result_admitted",
  summary: "A tool's result was accepted, redacted or quarantined.",
  ...ofRuns,
  payload: z.strictObject({
    callId: z.string(),
    admission: Admission,
    handle: Id.optional(),
    /** It is an earlier call's result, and the tool did not run. */
    reused: z.boolean().optional(),
  }),
});

export const HoldOpened = defineEvent({
  type: "checkpoint.hold_opened",
  summary:
    "A call, a question or an unknown outcome waits for a person, or a result was put behind a handle.",
  producers: ["checkpoint"],
  consumers: ["checkpoint", "execution"],
  payload: z.strictObject({ id: Id, held: Held }),
});

export const HoldMoved = defineEvent({
  type: "checkpoint.hold_moved",
  summary:
    "A hold was approved, declined or settled by this event's actor, or its approval was used.",
  ...unread,
  payload: z.strictObject({ id: Id, status: HoldStatus }),
});

export const AllowanceGiven = defineEvent({
  type: "checkpoint.allowance_given",
  summary: "A person allowed a value, or a tool, from now on.",
  ...own,
  payload: Allowance.extend({ endUser: z.string().optional() }),
});

export const AllowanceRevoked = defineEvent({
  type: "checkpoint.allowance_revoked",
  summary: "A person took an allowance back.",
  ...unread,
  payload: z.strictObject({}),
});

export const checkpointEvents = [
  CallJudged,
  ResultAdmitted,
  HoldOpened,
  HoldMoved,
  AllowanceGiven,
  AllowanceRevoked,
];
