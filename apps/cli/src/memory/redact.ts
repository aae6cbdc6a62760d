import type { OutputOf } from "@keelson/runtime";
import type { CommandContext } from "../operations/presentation.js";
import { confirm, hasTerminal } from "../terminal/ask.js";
import { formatCounts, formatTable, type Lines } from "../terminal/layout.js";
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

const formatPreview = (output: OutputOf<"redact">) => [
  formatCountsRemoved(output, "This would erase", "It would black out words in"),
  formatTable(
    (output.preview ?? []).map(({ fate, id, text }) => [
      fate === "kept" ? "similar, kept" : fate,
      id,
      text,
    ]),
    "  ",
  ),
];

export function formatRedaction(output: OutputOf<"redact">): Lines {
  if (output.outcome !== "committed")
    return [
      formatPreview(output),
      "Nothing was changed. This cannot be undone: add --yes to go on.",
    ];
  return [
    formatCountsRemoved(output, "Erased", "Blacked out words in"),
    output.note ?? "",
    output.scrubbed
      ? []
      : "Another process is reading, so the text stays in SQLite's log until keelson mcp or serve has cleared it.",
  ];
}
