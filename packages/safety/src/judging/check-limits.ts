import { sep } from "node:path";
import picomatch from "picomatch";
import { isCommandLine } from "../admitting/secret-files.js";
import { resolvePath } from "../paths/paths.js";
import type { JsonField } from "../policy/fields.js";
import { matchesWildcard } from "../policy/wildcard.js";
import { listWrittenPaths } from "../shell/file-use.js";
import { matchesAllowPattern } from "../shell/patterns.js";
import { readScript } from "../shell/read-script.js";
import type { CallSituation } from "../situation.js";
import { parseDestinationHost } from "./destinations.js";
import { toCommandLine, toShellSituation } from "./shell-call.js";
import type { Objection } from "./verdict.js";

/** Denies a call that is outside a limit on its tool. One with no command, URL or path to match is outside it. */
export function checkLimits(
  tool: string,
  fields: readonly JsonField[],
  situation: CallSituation,
): Objection[] {
  return (situation.limits ?? [])
    .filter((limit) => limit.tool === tool && !isWithin(limit.patterns, fields, situation))
    .map(({ patterns }) => ({
      verdict: "deny",
      reason: "not_granted",
      argument: fields[0]?.path[0] ?? "",
      detail: `it covers only ${patterns.map((pattern) => `${tool}(${pattern})`).join(", ")}`,
    }));
}

function isWithin(
  patterns: readonly string[],
  fields: readonly JsonField[],
  situation: CallSituation,
) {
  const select = (name: RegExp) => fields.filter(({ path }) => name.test(path.at(-1) ?? ""));
  const line = fields.filter(({ path, text }) => isCommandLine(path.at(-1) ?? "", text));
  if (line.length > 0)
    return allowsLine(patterns, toCommandLine(line), toShellSituation(fields, situation));

  const urls = select(/^ur[il]s?$/i).map(({ text }) => parseDestinationHost(text));
  const places = select(/(?:path|^file|^source|^destination)s?$/i).flatMap(({ text }) =>
    resolvePath(text, situation),
  );
  return (
    urls.length + places.length > 0 &&
    urls.every(
      (host) =>
        host &&
        patterns.some(
          (one) => one.startsWith("domain:") && matchesWildcard(one.slice(7).toLowerCase(), host),
        ),
    ) &&
    places.every((place) => patterns.some((one) => matchesPath(one, place, situation)))
  );
}

/** Each command of the line must match, and none may be redirected to a file. */
function allowsLine(patterns: readonly string[], line: string, situation: CallSituation): boolean {
  const { commands, settings, doubts } = readScript(line, situation);
  return (
    doubts.length === 0 &&
    commands.every((command) => listWrittenPaths({ ...command, words: [] }).length === 0) &&
    [...commands.map(({ words }) => words), ...settings.map((setting) => [setting])].every(
      (words) =>
        words.length === 0 || patterns.some((one) => matchesAllowPattern(`Bash(${one})`, words)),
    )
  );
}

/** As in Claude Code: `//a` is absolute, `/a` and `./a` start at the project, and a bare name may be at any depth. */
function matchesPath(pattern: string, place: string, situation: CallSituation): boolean {
  const given = pattern.includes("/") ? pattern.replace(/^\/(?!\/)/, "./") : `**/${pattern}`;
  const { base, glob } = picomatch.scan(given.replace(/^\/\//, "/"));
  const [folder = ""] = resolvePath(base || ".", {
    ...situation,
    folder: situation.root ?? situation.folder,
  });
  if (place === folder) return glob === "" || glob === "**";
  const start = folder.endsWith(sep) ? folder : folder + sep;
  const rest = place.slice(start.length).replaceAll(sep, "/");
  return place.startsWith(start) && picomatch(glob || "**", { dot: true, nonegate: true })(rest);
}
