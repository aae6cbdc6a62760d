import { basename, normalize, relative } from "node:path";
import { isOnOnePath } from "../paths/paths.js";
import type { CallSituation, FileWrite, Surroundings } from "../situation.js";
import { isDecoding, isDownload, listSavedNames } from "./downloads.js";
import { listWrittenPaths } from "./file-use.js";
import { parseCopy } from "./read-files.js";
import { resolvePlaces } from "./resolve-places.js";
import { getProgram, type ShellCommand, type ShellScript } from "./script.js";

/* Follows what a run has put in a file, so that running the file can be judged by that. */

const KEEPS_CONTENTS = /^(?:ch(?:mod|own|grp)|touch|mkdir|rm|rmdir|unlink|find)$/;
const MAX_COPIES = 4;

/** The text that a command prints, if the command line spells it out. */
function findPrintedText({ words, input, upstream = [] }: ShellCommand): string | undefined {
  const program = getProgram(words);
  if (/^(?:echo|printf)$/.test(program))
    return words
      .slice(1)
      .filter((word) => !/^-[neE]+$|^(?:%s|\\n)+$/.test(word))
      .join(program === "echo" ? " " : "\n")
      .replaceAll("\\n", "\n");
  if (program !== "tee" && words.join() !== "cat") return undefined;
  const last = upstream.at(-1);
  return input ?? (last && findPrintedText(last));
}

const lineWrites = new WeakMap<ShellScript, FileWrite[]>();

/** Lists what a command line writes. */
export function listFileWrites(script: ShellScript, where: Surroundings): FileWrite[] {
  const writes = lineWrites.get(script) ?? traceWrites(script, where);
  lineWrites.set(script, writes);
  return writes;
}

/** A pipe, a descriptor or an archive may carry a download to any file whose text is not spelled out. */
function traceWrites({ commands }: ShellScript, where: Surroundings): FileWrite[] {
  const hasDownload = commands.some((command) => isDownload(command) || isDecoding(command));
  return commands.flatMap((command) => {
    const { words, folders } = command;
    const program = getProgram(words);
    if (KEEPS_CONTENTS.test(program)) return [];
    const fetches = hasDownload && isDownload(command);
    const text = findPrintedText(command);
    const sources = (fetches ? undefined : parseCopy(words)?.sources)?.flatMap((path) =>
      resolvePlaces(path, folders, where),
    );
    const isDownloaded =
      hasDownload && text === undefined && !sources && !/^(?:sed|perl)$/.test(program);
    const unpacks = /^(?:tar|unzip)$/.test(program) || (program === "git" && fetches);
    const written = listWrittenPaths(command).map((path) =>
      unpacks && !path.endsWith("*") ? `${path}/*` : path,
    );
    return [
      ...written,
      ...(program === "unzip" && written.length === 0 ? ["./*"] : []),
      ...(fetches || isDecoding(command) ? listSavedNames(command) : []),
      ...(/^(?:[gb]unzip2?|unxz|unzstd|gzip|bzip2|xz|zstd)$/.test(program)
        ? words.flatMap((word) => /^(.+)\.(?:gz|bz2|xz|zst)$/.exec(word)?.slice(1) ?? [])
        : []),
    ]
      .flatMap((path) => resolvePlaces(path, folders, where))
      .map((path) => ({ path, text, sources, isDownloaded }));
  });
}

/** What a run has put in a file. */
interface WrittenFile {
  readonly texts: readonly string[];
  readonly isDownloaded: boolean;
}

/** Finds what this line and earlier calls have put in a file that a command names. Undefined if none has written it. */
export function findWrittenFile(
  path: string,
  { folders }: ShellCommand,
  { script, where }: { readonly script: ShellScript; readonly where: CallSituation },
): WrittenFile | undefined {
  const own = listFileWrites(script, where);
  // An earlier call may have started in another folder than this one, which the gateway cannot know.
  const tail = /^[/~]/.test(path) ? undefined : `/${normalize(path).replace(/^(?:\.\.\/)+/, "")}`;
  const isSame = (written: string, place: string) =>
    written === place ||
    (tail !== undefined && written.endsWith(tail)) ||
    place.endsWith(`/${relative(where.folder ?? "/", written)}`);

  const found = new Set<FileWrite>();
  let places = resolvePlaces(path, folders, where);
  for (let copies = 0; copies < MAX_COPIES && places.length > 0; copies += 1) {
    const writes = places.flatMap((place) => {
      const earlier = (where.listEarlierWrites?.(basename(place)) ?? []).filter((one) =>
        isSame(one.path, place),
      );
      const last = earlier.findLastIndex(({ replacesFile }) => replacesFile);
      return [
        ...earlier.slice(Math.max(last, 0)),
        ...own.filter(
          (one) =>
            one.path === place ||
            (place.includes("*") && isOnOnePath(place, one.path)) ||
            (one.isDownloaded &&
              one.path.endsWith("/*") &&
              place.startsWith(one.path.slice(0, -1))),
        ),
      ];
    });
    places = [
      ...new Set(writes.flatMap((write) => (found.has(write) ? [] : (write.sources ?? [])))),
    ].slice(0, 20);
    for (const write of writes) found.add(write);
  }
  if (found.size === 0) return undefined;
  return {
    texts: [...new Set([...found].flatMap(({ text }) => text ?? []))],
    isDownloaded: [...found].some(({ isDownloaded }) => isDownloaded),
  };
}
