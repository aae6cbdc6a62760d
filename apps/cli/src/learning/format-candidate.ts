import { toLocalDay } from "@keelson/core-contracts";
import type { OutputOf } from "@keelson/runtime";
import { formatRows, formatTable, type Lines } from "../terminal/layout.js";

type CandidateView = OutputOf<"promotionShow">;

function describeEvidence({ says }: CandidateView["evidence"][number]): string {
  if (says.type === "verification") return `${says.detail} (${says.basis})`;
  if (says.type === "rollback")
    return `to ${says.live === "none" ? "how things are without any candidate" : says.live}`;
  if (says.type === "provenance")
    return [`proposed by ${says.proposer}`, ...says.sources.slice(0, 2)]
      .join(", from ")
      .replace(/(from .*), from/, "$1,");
  return `${says.metric}: ${says.before} before, ${says.after} after, from ${says.samples} cases (${says.basis})`;
}

function formatCanary(canary: NonNullable<CandidateView["canary"]>): string {
  const { result, candidate, control, lower, upper, needed, enrolled } = canary;
  if (candidate.total === 0)
    return `not enough evidence: ${enrolled ? `it has applied to ${enrolled} runs, and nobody has verified those that got it` : "no run has had a use for it yet"}.`;
  const against = control ? `, against ${control.good} of ${control.total} without it` : "";
  return `${result.replaceAll("_", " ")}: ${candidate.good} of ${candidate.total} runs were good${against}. The bounds are ${lower} and ${upper}, and the bar is ${needed}.`;
}

function formatNextStep({ id, hash, stage, refusals }: CandidateView): string | undefined {
  if (stage === "approval") return `keelson promotion approve ${id}, or decline`;
  if (stage === "testing") return "keelson promotion advance";
  if (stage === "shadow" || stage === "share")
    return "It needs more real runs that end in a known way. keelson serve, mcp or promotion advance then moves it on.";
  const needsMeasuring =
    stage === "verification" &&
    refusals.length === 1 &&
    refusals[0]?.detail.includes("measurement");
  return needsMeasuring
    ? `keelson promotion measure ${id} --hash ${hash} --metric NAME --before N --after N --samples N`
    : stage === "verification"
      ? `keelson promotion request ${id} once that is put right, or decline`
      : undefined;
}

export function formatCandidate(view: CandidateView): Lines {
  const { id, summary, stage, change, hash, evidence, refusals, history, canary } = view;
  const moves = history.flatMap(({ time, stage, actor, reason, canary }) => [
    [toLocalDay(time), stage, actor, reason],
    ...(canary ? [["", "", "", formatCanary(canary)]] : []),
  ]);
  return [
    `${id}: ${summary}`,
    change.split("\n").map((line) => `  │ ${line}`),
    formatRows({
      stage,
      hash,
      evidence: formatTable(evidence.map((one) => [one.says.type, describeEvidence(one)])).join(
        "\n",
      ),
      refused:
        stage === "verification"
          ? refusals.map(({ reason, detail }) => `${reason}: ${detail}`).join("\n")
          : "",
      history: formatTable(moves).join("\n"),
      canary: canary && formatCanary(canary),
      next: formatNextStep(view),
    }),
  ];
}
