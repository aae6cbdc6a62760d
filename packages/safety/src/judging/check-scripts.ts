import { hash } from "node:crypto";
import type { ShellRule } from "../policy/definition.js";
import { describeSentSecret } from "../shell/effects/sends-files.js";
import { findWrittenFile, listFileWrites } from "../shell/file-writes.js";
import { isShellScript, listRunFiles, type RunFile } from "../shell/programs.js";
import { readCode } from "../shell/read-code.js";
import { readScript } from "../shell/read-script.js";
import { resolvePlaces } from "../shell/resolve-places.js";
import { type ShellCommand, type ShellScript, UNKNOWN } from "../shell/script.js";
import type { CallSituation } from "../situation.js";
import { checkEffects } from "./check-effects.js";
import { checkNetwork } from "./check-network.js";
import type { ArgumentCheck, PolicyFindings } from "./examination.js";

/*
 * A script that the run has written is the model's own words, so its effects and its hosts are judged as the command
 * line's are. One that came with the project is the user's choice, and is held only if it sends a secret out.
 */

const MAX_DEPTH = 3;
const MAX_SCRIPTS = 20;
const MAX_LENGTH = 200_000;
const INSTALLED = /\/(?:node_modules|site-packages|\.?venv)\//;

interface InnerScript {
  readonly text: string;
  readonly script: ShellScript;
  readonly isRunsOwn: boolean;
  /** Its file, as the command names it. A command line inside code has none. */
  readonly path?: string;
}

/** Looks into the scripts that a line runs, and into the command lines that its code starts. */
export function checkScripts(
  found: PolicyFindings,
  check: ArgumentCheck,
  rule: ShellRule,
  outer: ShellScript,
  line: string,
): void {
  if (!rule.effects && !check.from && !check.hosts) return;
  const done = new Set<string>();

  function visit(script: ShellScript, around: ArgumentCheck, depth: number): void {
    const inside = { ...around, situation: addLineWrites(script, around.situation) };
    for (const inner of script.commands.flatMap((command) =>
      listInnerScripts(command, script, around),
    )) {
      if (done.has(inner.text)) continue;
      if (depth >= MAX_DEPTH || done.size >= MAX_SCRIPTS) {
        if (!inner.isRunsOwn) continue;
        const detail = "it runs more scripts than can be followed";
        found.objections.push({
          verdict: "ask",
          reason: "command_unreadable",
          rule: check.rule.id,
          argument: check.name,
          value: line,
          detail,
        });
        return;
      }
      done.add(inner.text);
      // The script's text is part of the value, so an allowance does not cover what the file may hold later.
      const value = inner.path ? `${line} # ${hash("sha256", inner.text).slice(0, 16)}` : line;
      const before = found.objections.length;
      if (inner.isRunsOwn) {
        checkEffects(found, inside, rule, inner.script, value);
        checkNetwork(found, check, rule, inner.script, value);
      } else checkSentSecrets(found, check, rule, inner.script, value);
      const added = found.objections.splice(before);
      for (const one of added)
        found.objections.push(
          one.detail && depth === 0 && inner.path
            ? { ...one, detail: `in ${inner.path}, ${one.detail}` }
            : one,
        );
      if (inner.isRunsOwn) visit(inner.script, inside, depth + 1);
    }
  }
  visit(outer, check, 0);
}

/** To a script, what the line that runs it writes is written earlier. */
const addLineWrites = (script: ShellScript, where: CallSituation): CallSituation => ({
  ...where,
  listEarlierWrites: (name) => [
    ...(where.listEarlierWrites?.(name) ?? []),
    ...listFileWrites(script, where),
  ],
});

function checkSentSecrets(
  { objections }: PolicyFindings,
  { name: argument, rule, situation: where }: ArgumentCheck,
  { effects: { sends_files: verdict = "allow" } = {} }: ShellRule,
  script: ShellScript,
  value: string,
): void {
  if (verdict === "allow") return;
  const detail = script.commands
    .map((command) => describeSentSecret(command, { script, where }))
    .find(Boolean);
  if (detail)
    objections.push({
      verdict,
      reason: "command_effect",
      effect: "sends_files",
      rule: rule.id,
      argument,
      value,
      detail,
    });
}

function listInnerScripts(
  command: ShellCommand,
  script: ShellScript,
  { situation: where }: ArgumentCheck,
): InnerScript[] {
  const [folder] = command.folders;
  const inFolder = {
    ...where,
    root: where.root ?? where.folder,
    folder: folder === UNKNOWN ? where.folder : folder,
  };
  const readShell = (text: string) => readScript(text.replaceAll(UNKNOWN, "$_"), inFolder);
  const readFile = ({ path, isShell }: RunFile, text: string): ShellScript =>
    (isShell ?? isShellScript(path, text))
      ? readShell(text)
      : {
          line: text,
          commands: [
            {
              ...command,
              words: ["python", "-", ...command.words.slice(command.words.indexOf(path) + 1)],
              input: text,
            },
          ],
          settings: [],
          doubts: [],
        };

  const started = (readCode(command)?.commands ?? []).map((text) => ({
    text,
    script: readShell(text),
    isRunsOwn: true,
  }));
  const run = listRunFiles(command).flatMap((file) => {
    const written = findWrittenFile(file.path, command, { script, where });
    const stored = resolvePlaces(file.path, command.folders, where)
      .flatMap((place) =>
        written || !INSTALLED.test(place) ? (where.files?.readText?.(place) ?? []) : [],
      )
      .filter((text) => !text.includes("\0"));
    // In a replay or at the gateway, the file here may not be the one that the run wrote.
    const unstored = (written?.texts ?? []).filter(
      (text) => !stored.some((one) => one.includes(text)),
    );
    return [...stored, ...(unstored.length > 0 ? [unstored.join("\n")] : [])].map((whole) => {
      const text = whole.slice(0, MAX_LENGTH);
      return {
        text,
        script: readFile(file, text),
        isRunsOwn: written !== undefined,
        path: file.path,
      };
    });
  });
  return [...started, ...run];
}
