import { SYSTEM_PROJECT } from "@keelson/core-contracts";
import type { OutputOf } from "@keelson/runtime";
import type { CommandContext } from "../operations/presentation.js";
import { confirm, hasTerminal } from "../terminal/ask.js";
import {
  formatCounts,
  formatNumber,
  formatRows,
  formatTable,
  type Lines,
} from "../terminal/layout.js";
import { print } from "../terminal/print.js";

/** Previews a redaction, and asks before making it. With no terminal, it only prints the preview. */
export async function previewThenRedact(session: CommandContext<"redact">) {
  const { input, options, signal, invoke, show } = session;
  if (!options.yes) {
    const preview = await invoke("redact", input);
    if (options.json || !hasTerminal()) return show(preview);
    print(formatPreview(preview));
    if (!(await confirm("This cannot be undone. Go on?", signal))) {
      process.exitCode = 1;
      return print("Nothing was changed.");
    }
  }
  show(await invoke("redact", { ...input, confirm: true }));
}

function formatCountsRemoved(
  { erased = {}, masked = {} }: OutputOf<"redact">,
  erase: string,
  mask: string,
) {
  return [
    formatCounts(erased) && `${erase} ${formatCounts(erased)}.`,
    formatCounts(masked) && `${mask} ${formatCounts(masked)}.`,
  ].filter(Boolean);
}

const KEPT_BECAUSE = {
  other_project: "kept: another project",
  someone_else: "kept: someone else's",
  not_chosen: "kept: not chosen",
  end_user_id: "kept: an end user's id",
  configuration: "kept: a setting or an entity",
  similar: "kept: only similar",
};

const formatTouched = ({ projects = [], files = [], people = [] }: OutputOf<"redact">) =>
  formatRows({ Projects: projects.join(", "), People: people.join(", "), Files: files.join("\n") });

function formatKept({ kept = {}, projects = [] }: OutputOf<"redact">): Lines {
  const counts = Object.entries(kept).map(
    ([project, count]) => `${formatNumber(count)} in ${project}`,
  );
  const isElsewhere = Object.keys(kept).some(
    (one) => one !== SYSTEM_PROJECT && !projects.includes(one),
  );
  if (counts.length === 0) return [];
  const advice = isElsewhere ? " To reach other projects, use --project or --all-projects." : "";
  return `Records that have the same words or labels, and stay: ${counts.join(", ")}.${advice}`;
}

const formatPreview = (output: OutputOf<"redact">) => [
  output.unfinished ? "This redaction was begun earlier, and is unfinished." : [],
  formatCountsRemoved(output, "This would erase", "It would black out words in"),
  formatTouched(output),
  formatTable(
    (output.preview ?? []).map(({ fate, why, id, project, text }) => [
      why ? KEPT_BECAUSE[why] : fate,
      project,
      id,
      text,
    ]),
    "  ",
  ),
  formatKept(output),
  output.warning ?? [],
];

export function formatRedaction(output: OutputOf<"redact">, project: string): Lines {
  if (output.outcome !== "committed")
    return [
      formatPreview(output),
      "Nothing was changed. This cannot be undone: add --yes to go on.",
    ];
  return [
    formatCountsRemoved(output, "Erased", "Blacked out words in"),
    output.projects?.some((one) => one !== project) ? formatTouched(output) : [],
    formatKept(output),
    output.note ?? "",
    output.warning ?? [],
    output.scrubbed
      ? []
      : "The text stays in SQLite's files until you run this again, or keelson mcp or serve has cleared it.",
  ];
}
