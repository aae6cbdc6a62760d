import { HoldMoved } from "@keelson/checkpoint";
import { type JournalEvent, payloadOf } from "@keelson/event-store";
import { CallJudged } from "@keelson/runs";
import { buildEvidence, type Finding, groupSorted, MIN_CASES } from "./finding.js";

const MIN_SHARE_HELD = 0.3;
const MIN_SHARE_APPROVED = 0.8;

/** A rule holds too much if it holds often, and people hardly ever refuse what it has held. */
export function findOverholdingRules(
  verdicts: readonly JournalEvent[],
  answers: readonly JournalEvent[],
): Finding[] {
  const moves = answers.flatMap((event) => payloadOf(HoldMoved, event) ?? []);
  const judged = verdicts.flatMap((event) => {
    const call = payloadOf(CallJudged, event);
    // A call that has been approved is judged a second time.
    return call && call.verdict.reason !== "person_approved" ? { ...call, run: event.stream } : [];
  });

  return groupSorted(judged, ({ verdict, tool }) => verdict.rule ?? tool).flatMap(
    ([subject, all]) => {
      const held = all.filter(({ verdict }) => verdict.verdict === "ask");
      const holds = new Set(held.map(({ hold }) => hold));
      const count = (status: string) =>
        moves.filter((one) => one.status === status && holds.has(one.id)).length;
      const [approved, declined] = [count("approved"), count("declined")];
      if (held.length < MIN_CASES || held.length < MIN_SHARE_HELD * all.length) return [];
      if (approved < Math.max(MIN_CASES / 2, MIN_SHARE_APPROVED * (approved + declined))) return [];
      return {
        area: "policy",
        code: "rule_holds_too_much",
        subject,
        message: `The rule for ${subject} held ${held.length} of ${all.length} calls. People approved ${approved} and declined ${declined}.`,
        advice: `If those calls are safe, loosen it in policy.yaml. See why with: keelson runs show ${held[0]?.run}`,
        evidence: buildEvidence(
          held.map(({ run }) => run),
          all.length,
        ),
      };
    },
  );
}
