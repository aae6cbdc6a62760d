import type { ToolUse } from "@keelson/runs";
import { buildEvidence, type Finding, groupSorted, MIN_CASES } from "./finding.js";

const MIN_SHARE_FAILED = 0.25;

export const findFailingTools = (uses: readonly ToolUse[]): Finding[] =>
  groupSorted(uses, ({ name }) => name).flatMap(([subject, all]) => {
    const failed = all.filter(({ isError }) => isError).map(({ run }) => run);
    if (all.length < MIN_CASES || failed.length < MIN_SHARE_FAILED * all.length) return [];
    return {
      area: "tools",
      code: "tool_failing",
      subject,
      evidence: buildEvidence(failed, all.length),
      message: `${subject} failed in ${failed.length} of ${all.length} calls.`,
      advice: `See what it answered with: keelson runs show ${failed[0]}`,
    };
  });
