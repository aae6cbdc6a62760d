import { defineEvent } from "@keelson/core-contracts";
import { Admission, Verdict } from "@keelson/safety";
import { z } from "zod";

const packages = { producers: ["checkpoint"], consumers: ["execution"] };

export const CallJudged = defineEvent({
  type: "checkpoint.call_judged",
  summary: "A tool call was allowed, held or denied, and why.",
  ...packages,
  payload: z.strictObject({ callId: z.string(), tool: z.string(), verdict: Verdict }),
});

export const ResultAdmitted = defineEvent({
  type: "checkpoint.result_admitted",
  summary: "A tool's result was accepted, redacted or quarantined.",
  ...packages,
  payload: z.strictObject({
    callId: z.string(),
    admission: Admission,
    withheld: z.string().optional(),
  }),
});

export const checkpointEvents = [CallJudged, ResultAdmitted];
