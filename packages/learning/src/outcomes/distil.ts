import { highestSensitivity, weakestOrigin } from "@keelson/core-contracts";
import { extractContentTerms } from "@keelson/retrieval";
import { areAlike, type VerifiedRun } from "./verified-run.js";

/** Keeps the words of a text that `other` also has, with … for each stretch that it lacks. */
function keepCommonWords(text: string, other: string): string {
  const words = new Set(other.toLowerCase().split(/\s+/));
  const terms = new Set(extractContentTerms(other));
  function isShared(word: string) {
    const own = extractContentTerms(word);
    return (
      words.has(word.toLowerCase()) || (own.length > 0 && own.every((term) => terms.has(term)))
    );
  }
  const kept = text
    .trim()
    .split(/\s+/)
    .map((word) => (isShared(word) ? word : "…"));
  const common = kept.filter((word, at) => word !== "…" || kept[at - 1] !== "…").join(" ");
  // A script with no spaces has one long word.
  return common === "…" ? text.trim() : common;
}

const quote = (text: string) => `"${text.replaceAll('"', "'")}"`;

/** Words what two runs with the same outcome have in common, as a lesson or a procedure. */
export function distilMemory(latest: VerifiedRun, earlier: VerifiedRun) {
  const { tools, outcome, error } = latest;
  const situation = keepCommonWords(latest.task, earlier.task);
  const ifAlike = (a = "", b = "") => (areAlike(a, b) ? keepCommonWords(a, b) : "");
  const evidence = ifAlike(latest.evidence, earlier.evidence);
  const answer =
    error?.tool === earlier.error?.tool ? ifAlike(error?.text, earlier.error?.text) : "";

  const attempt = tools.length > 0 ? `calling ${tools.join(", then ")}` : "answering with no tool";
  const text = [
    `When asked ${quote(situation)}, ${attempt} ${outcome.isSuccess ? "passed" : "failed"} the check ${quote(outcome.verifier ?? "")}.`,
    evidence && `The check said: ${quote(evidence)}.`,
    answer && `${error?.tool} answered: ${quote(answer)}.`,
  ];
  return {
    type: outcome.isSuccess ? ("procedure" as const) : ("lesson" as const),
    text: text.filter(Boolean).join(" "),
    metadata: {
      approach: latest.approach,
      situation,
      ...((evidence || answer) && { cause: evidence || answer }),
    },
    origin: weakestOrigin(latest.origin, earlier.origin, answer ? "external" : "agent"),
    sensitivity: highestSensitivity(latest.run.sensitivity, earlier.run.sensitivity),
  };
}
