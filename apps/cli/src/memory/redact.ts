import type { OutputOf } from "@keelson/runtime";
import type { Session } from "../operations/presentation.js";
import { confirm, hasTerminal } from "../terminal/ask.js";
import { counted, table } from "../terminal/layout.js";
import { print } from "../terminal/print.js";

/** Shows what would go, and asks. With nobody to ask, the preview is the result. */
export async function previewThenRedact({
  input,
  options,
  signal,
  invoke,
  show,
}: Session<"redact">) {
  if (!options.yes) {
    const preview = await invoke("redact", input);
    if (options.json || !hasTerminal()) return show(preview);
    print(previewLines(preview));
    if (!(await confirm("This cannot be undone. Go on?", signal))) {
      process.exitCode = 1;
      return print(["Nothing was changed."]);
    }
  }
  show(await invoke("redact", { ...input, confirm: true }));
}

function fates({ erased = {}, masked = {} }: OutputOf<"redact">, erase: string, mask: string) {
  return [
    counted(erased) && `${erase} ${counted(erased)}.`,
    counted(masked) && `${mask} ${counted(masked)}.`,
  ].filter(Boolean);
}

const previewLines = (output: OutputOf<"redact">) => [
  ...fates(output, "This would erase", "It would black out words in"),
  ...table(
    (output.preview ?? []).map(({ fate, id, text }) => [
      fate === "kept" ? "similar, kept" : fate,
      id,
      text,
    ]),
    "  ",
  ),
];

export function redactionLines(output: OutputOf<"redact">): string[] {
  if (output.outcome !== "committed")
    return [
      ...previewLines(output),
      "Nothing was changed. This cannot be undone: add --yes to go on.",
    ];
  return [
    ...fates(output, "Erased", "Blacked out words in"),
    output.note ?? "",
    ...(output.scrubbed
      ? []
      : [
          "Another process is reading, so the text stays in SQLite's log until keelson mcp or serve has cleared it.",
        ]),
  ];
}
