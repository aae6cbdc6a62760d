import type { OutputOf } from "@keelson/runtime";
import { formatCounts, formatRows, type Lines } from "../terminal/layout.js";

type MacroListing = OutputOf<"macroList">["macros"][number];

const indent = (lines: readonly string[]) => lines.map((line) => `  ${line}`);

const STAGES: Readonly<Record<string, string>> = {
  testing: "in testing",
  shadow: "in shadow",
  approval: "waiting for approval",
  share: "on trial in a share of runs",
  production: "in production",
};

const formatHeading = ({ name, version, status, promotion, writes }: MacroListing) =>
  `${name} ${version}, ${status === "validated" && promotion ? (STAGES[promotion] ?? promotion.replace("_", " ")) : status}${writes ? ", asks before it writes" : ""}`;

const formatSavings = ({ saved }: MacroListing) =>
  saved
    ? [
        `In the last 30 days it saved ${formatCounts({ "model calls": saved.turns })} in ${formatCounts({ runs: saved.runs })}, or ${saved.calls} if the model would have made its calls one at a time.`,
      ]
    : [];

export const formatMacroSummary = (macro: MacroListing, mark = "") => [
  formatHeading(macro) + mark,
  indent([macro.summary, macro.demotion?.detail ?? macro.wouldSave, ...formatSavings(macro)]),
];

const CAPTURES = {
  calls: "calls alone",
  hints: "calls, with hints",
  plan: "calls, with their plan",
};

export function formatMacro(macro: OutputOf<"macroShow">): Lines {
  return [
    formatHeading(macro),
    macro.summary,
    "",
    `After ${macro.after}:`,
    indent(macro.steps),
    "",
    formatRows({
      demoted: macro.demotion?.detail,
      captures: CAPTURES[macro.captures],
      hints: macro.hints.join("\n"),
      plan: macro.plan.map((step, at) => `${at + 1}. ${step}`).join("\n"),
      saves:
        macro.wouldSave +
        (macro.children.length > 0 ? "\nIts children's savings come on top." : ""),
      saved: formatSavings(macro).join(""),
      children: macro.children.join(", "),
      skills: macro.skills.join(", "),
      from: `${formatCounts({ "verified runs": macro.minedFrom })} of ${macro.entities.join(", ")}, such as ${macro.examples[0]}`,
      validated: macro.validatedAt,
    }),
  ];
}

const PASSED_OVER: Readonly<Record<string, string>> = {
  unverified: "with no verified outcome",
  failed: "that failed",
  workflow: "that followed a workflow",
  distrusted: "of someone who has since been demoted",
  skill_changed: "under a skill that has changed",
};

export function formatMining(mined: OutputOf<"macroMine">) {
  const { runs, isCut, passedOver, macros, refused, notes } = mined;
  const others = Object.entries(passedOver).map(([why, count]) => `${count} ${PASSED_OVER[why]}`);
  const advice =
    runs < 4
      ? "Mining needs 4 verified successes or more. See: keelson runs report --help"
      : "No calls repeat in a way that a macro can follow.";
  return [
    `Read ${isCut ? "the latest " : ""}${formatCounts({ "verified runs": runs })}.` +
      (others.length > 0 ? ` Passed over ${others.join(", ")}.` : ""),
    macros.map((macro) => formatMacroSummary(macro, macro.changed ? "" : ", as before")),
    refused.map(({ after, step, reason }) => [`Left out, after ${after}`, indent([step, reason])]),
    macros.length + refused.length === 0 ? advice : [],
    notes,
  ];
}

export function formatReplay({ macros, savings, runs }: OutputOf<"macroReplay">, project: string) {
  if (macros === 0) return `Project ${project} has no validated macros. See: keelson macro mine`;
  const share = (part: number, whole: number) =>
    `${part} of ${whole} (${((100 * part) / (whole || 1)).toFixed(1)}%)`;
  const reason = runs.flatMap(({ handedBack }) => handedBack)[0]?.reason;
  const total = (list: "held" | "handedBack") =>
    runs.reduce((sum, run) => sum + run[list].length, 0);
  return [
    `Replayed ${formatCounts({ macros })} in ${formatCounts({ runs: savings.runs })}.`,
    indent([
      `Model turns saved: ${share(savings.turnsSaved, savings.turns)}`,
      `The model's calls, made before it: ${share(savings.callsMade, savings.calls)}`,
      `Extra calls: ${savings.extraCalls}`,
      `Writes that would have waited for a person: ${total("held")}`,
      `Handed back to the model: ${total("handedBack")}${reason ? `, first because: ${reason}` : ""}`,
    ]),
    "Nothing ran. This shows neither that tasks would succeed nor that tokens would be saved.",
  ];
}
