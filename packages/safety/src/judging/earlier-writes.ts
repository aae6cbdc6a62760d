import { resolvePath } from "../paths/paths.js";
import type { LedgerReader } from "../provenance/ledger.js";
import type { Seen } from "../provenance/seen.js";
import { parseWritingArguments } from "../provenance/written-names.js";
import { listFileWrites } from "../shell/file-writes.js";
import { readScript } from "../shell/read-script.js";
import type { CallSituation, FileWrite } from "../situation.js";
import { toCommandLine, toShellSituation } from "./shell-call.js";
import { listPatchWrites } from "./writes.js";

/** Lets a call be judged by what the run's earlier calls have put in the scripts that it runs. */
export function addEarlierWrites(
  situation: CallSituation,
  ledgers: readonly LedgerReader[],
): CallSituation {
  const read = new Map<Seen, FileWrite[]>();
  const listEarlierWrites = (name: string) =>
    ledgers
      .flatMap((ledger) => ledger.listWritingCalls(name))
      .flatMap((seen) => {
        const writes = read.get(seen) ?? listCallWrites(seen, situation);
        read.set(seen, writes);
        return writes;
      });
  return { ...situation, listEarlierWrites };
}

function listCallWrites(
  { arguments: given, isError }: Seen,
  situation: CallSituation,
): FileWrite[] {
  const { fields, commands, patches, path, contents } = parseWritingArguments(given);
  const toWrites = (file: string, text: string, replacesFile = false) =>
    resolvePath(file, situation).map((place) => ({ path: place, text, replacesFile }));
  const isWhole =
    !isError && contents.every((field) => /^(?:contents?|file_?text)$/.test(field.path.join()));
  const inShell = toShellSituation(fields, situation);
  return [
    ...(path ? toWrites(path, contents.map(({ text }) => text).join("\n"), isWhole) : []),
    ...patches
      .flatMap((patch) => listPatchWrites("", patch))
      .flatMap(({ paths: [file = ""], text }) => toWrites(file, text)),
    ...(commands.length > 0
      ? listFileWrites(readScript(toCommandLine(commands), inShell), inShell)
      : []),
  ];
}
