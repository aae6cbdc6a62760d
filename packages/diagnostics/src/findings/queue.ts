import { buildEvidence, type Finding, groupSorted, MIN_CASES } from "./finding.js";

/** A job that has not started. `runAt` is when it is due, in milliseconds since the epoch. */
export interface WaitingJob {
  readonly id: string;
  readonly kind: string;
  readonly runAt: number;
}

const OVERDUE_MS = 10 * 60_000;

/** A queue grows if its oldest job is long overdue, and more have come due behind that one. */
export const findGrowingQueues = (jobs: readonly WaitingJob[], now: number): Finding[] =>
  groupSorted(jobs, ({ kind }) => kind).flatMap(([subject, all]) => {
    const due = all.filter(({ runAt }) => runAt <= now).sort((a, b) => b.runAt - a.runAt);
    const waited = now - (due.at(-1)?.runAt ?? now);
    const newer = due.filter(({ runAt }) => runAt > now - waited / 2).length;
    if (due.length < MIN_CASES || waited < OVERDUE_MS) return [];
    const minutes = Math.round(waited / 60_000);
    return {
      area: "queue",
      code: "queue_growing",
      subject,
      message: `${due.length} ${subject} jobs are due, the oldest for ${minutes} minutes. ${newer} came in the later half of that time.`,
      advice: "Jobs run only while keelson serve or mcp is up. Start one, or another.",
      evidence: buildEvidence(
        due.map(({ id }) => id),
        all.length,
      ),
    };
  });
