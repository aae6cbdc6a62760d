import { defineArtifactKind } from "@keelson/artifact-store";
import { defineEvent, Id } from "@keelson/core-contracts";
import { z } from "zod";

export const ReportPeriod = z.enum(["daily", "weekly"]);
export type ReportPeriod = z.infer<typeof ReportPeriod>;

export const ReportSection = z.enum([
  "decided",
  "learnt",
  "opened",
  "ended",
  "ending",
  "open",
  "old",
]);
export type ReportSection = z.infer<typeof ReportSection>;

const Pointer = z.strictObject({
  id: Id,
  version: z.string().nullable(),
  start: z.int(),
  end: z.int(),
});

/**
 * The kind of artifact that stores a report. A report points at memories and copies none, so each
 * reader sees only what they may, and nothing that has been forgotten since.
 */
export const ReportKind = defineArtifactKind({
  kind: "report",
  body: z.strictObject({
    period: ReportPeriod,
    since: z.int(),
    until: z.int(),
    sections: z.partialRecord(ReportSection, z.array(Pointer)),
    /** Counts by name, such as the number of runs that failed. */
    figures: z.record(z.string(), z.int()),
  }),
  lifecycle: { active: [] },
  collectable: [],
});
export type ReportBody = z.infer<typeof ReportKind.body>;

const packages = { producers: ["memory"], consumers: ["memory"] };

export const ReportWritten = defineEvent({
  type: "report.written",
  summary: "A daily brief or a weekly synthesis was made. The event names its artifact.",
  ...packages,
  payload: z.strictObject({ period: ReportPeriod }),
});

export const ReportRated = defineEvent({
  type: "report.rated",
  summary: "A person said how useful a report was. Their last rating stands.",
  ...packages,
  payload: z.strictObject({ rating: z.int().min(1).max(5), note: z.string().optional() }),
});

/** The event types of reports. Pass them to the journal. */
export const reportEvents = [ReportWritten, ReportRated];
