import type { Finding } from "./finding.js";

/** A change that was rolled back after only `good` of its `total` runs went well. */
export interface Rollback {
  readonly id: string;
  readonly summary: string;
  readonly good: number;
  readonly total: number;
}

export const toRollbackFindings = (rollbacks: readonly Rollback[]): Finding[] =>
  rollbacks.map(({ id, summary, good, total }) => ({
    area: "promotion",
    code: "rolled_back",
    subject: id,
    message: `This was rolled back, after ${total - good} of ${total} runs went badly: ${summary}`,
    advice: `It stays out until you propose it again. See: keelson promotion show ${id}`,
    evidence: { count: total - good, of: total, examples: [id] },
  }));
