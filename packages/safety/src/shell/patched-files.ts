import type { EffectContext } from "./effects/classifier.js";
import { findWrittenFile } from "./file-writes.js";
import { listReadFiles } from "./read-files.js";
import { resolvePlaces } from "./resolve-places.js";
import { getProgram, listOperands, listOptionValues, type ShellCommand } from "./script.js";

const TARGET = /^(?:\+\+\+|(?:rename|copy) to) "?(?:b\/)?([^\t\r\n"]+)/gm;
const MAX_PATCHES = 20;

/** Lists the files that `patch`, `git apply` or `git am` changes, as far as its words and its patches say. */
export function listPatchedFiles(command: ShellCommand, context: EffectContext): string[] {
  const { words, folders, upstream = [] } = command;
  const { where } = context;
  const isGit = getProgram(words) === "git";
  if (!isGit && getProgram(words) !== "patch") return [];
  const operands = listOperands(words, ["-C", "-c", "-d", "-i", "-p", "--directory"]);
  if (isGit && !/^(?:apply|am)$/.test(operands[0] ?? "")) return [];
  const onlyReports = words.some((word) => /^--(?:check|stat|numstat|dry-run)$/.test(word));
  if (onlyReports && !words.includes("--apply")) return [];

  const feeders = [command, ...upstream.slice(-1)];
  const files = [
    ...operands.slice(1),
    ...listOptionValues(words, "-i", "--input"),
    ...feeders.flatMap(listReadFiles),
  ].slice(0, MAX_PATCHES);
  const texts = [
    ...feeders.map(({ input = "" }) => input),
    ...files.flatMap((path) => [
      ...(findWrittenFile(path, command, context)?.texts ?? []),
      ...resolvePlaces(path, folders, where).map((place) => where.files?.readText?.(place) ?? ""),
    ]),
  ];
  const targets = [
    ...(isGit ? [] : operands.slice(0, 1)),
    ...texts.flatMap((text) => [...text.matchAll(TARGET)].flatMap(([, path]) => path ?? [])),
  ];
  const [folder] = listOptionValues(words, "--directory", isGit ? "-C" : "-d");
  return folder ? ["_", ...targets].map((path) => `${folder}/${path}`) : targets;
}
