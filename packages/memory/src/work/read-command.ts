import { posix } from "node:path";
import { type CommandOutline, MARKS, outlineCommandLine } from "@keelson/safety";
import { clipText } from "../text/sentences.js";
import { findPurpose } from "./checks.js";
import type { FileAction, WorkAction } from "./note.js";
import { isScratch } from "./paths.js";
import { type CallOutcome, describeError, findFailureLine } from "./read-outcome.js";
import { readPatch } from "./read-patch.js";

const WRITES_FILES = /^(?:|cat|echo|printf|tee|sed|perl|touch|cp)$/;
/** These look around, or start another program, so their exit status says nothing of the work. */
const INCIDENTAL =
  /^(?:|cd|ls|pwd|cat|head|tail|wc|e?grep|rg|find|fd|tree|stat|file|which|type|command|echo|printf|sed|awk|nl|jq|diff|sort|xargs|tee|test|\[\[?|true|false|sleep|export|set|source|\.|env|time|timeout|date|ps|du|mkdir|touch|rm|mv|cp|apply_patch|(?:ba|z)?sh -l?c|gh (?:api|\w+ (?:view|diff|list|checks|status)))(?: |$)/;
const GIT_WORK = /^(?:commit|push|pull|merge|rebase|cherry-pick|revert|apply|am|submodule)$/;
const COMMITS = /^(?:commit|cherry-pick|revert|merge|rebase)$/;
const COMMIT_LINE =
  /^(?:Output: )?\[(\S+|detached HEAD)(?: \(root-commit\))? ([0-9a-f]{7,40})\] (.*)/gm;
const NOTHING_COMMITTED = /nothing (?:added )?to commit|no changes added/;
const BRANCH_LINE =
  /^(?:Output: )?(?:On branch |Switched to (?:a new )?branch '|Already on '|## (?!HEAD |No commits))([\w./@+-]{1,200}?)(?:'|\.\.\.|\r?$)/gm;

/** Reads what a command line did. Its files' paths are absolute. */
export function readCommand(
  line: string,
  outcome: CallOutcome,
  { folder, root }: { folder: string; root: string },
): WorkAction[] {
  // The spaces in a mark would split a word, as in `TOKEN=[redacted password credential] npm test`.
  const all = outlineCommandLine(line.replace(MARKS, "redacted"), { folder, home: "/~" });
  const commands = all.filter((command) => command.folder && !isScratch(command.folder, root));
  const working = commands.filter(isWork);
  // A pipe, or a command after a `;` or a `||`, hides the exit status of what came before.
  const isStatusHidden = outcome.status === "unreported" || all.at(-1) !== working.at(-1);
  const showsFailure =
    isStatusHidden && working.length > 0 && findFailureLine(outcome.output) !== undefined;
  const isUnknown = !showsFailure && hidesFailures(all.at(-1), outcome.output);
  const hasFailed = showsFailure || (outcome.status === "failed" && !isUnknown);
  const isEditSure =
    !hasFailed &&
    !/^(?:rm|mv|cp|sed|fatal|\w*sh|apply_patch)\b.*:/m.test(outcome.output.slice(0, 2000));

  const commits = readCommits(commands, outcome.output, hasFailed);
  const parts = working.map(({ words }) => clipText(words.join(" "), 200));
  const ran: WorkAction = {
    kind: "command",
    line: clipText(line.slice(0, 2000).split("\n")[0] ?? "", 200) || (parts[0] ?? ""),
    parts: hasFailed ? [findFailedPart(parts, outcome.output)] : parts,
    hasFailed,
    error: hasFailed ? describeError(outcome.output) : undefined,
  };
  return [
    ...(isEditSure
      ? commands.flatMap(readFileChanges).filter((file) => !isScratch(file.path, root))
      : []),
    ...readBranch(commands, outcome.output, hasFailed),
    ...(parts.length > 0 && !isUnknown ? [ran] : []),
    ...commits,
  ];
}

const isWork = ({ program, words, gitSubcommand, isFilter }: CommandOutline) =>
  gitSubcommand === undefined
    ? !isFilter && !INCIDENTAL.test([program, ...words.slice(1, 3)].join(" "))
    : GIT_WORK.test(gitSubcommand);

/** Whether a pipe's last command may have dropped the lines that tell of a failure. The output then shows neither that nor a pass. */
function hidesFailures(last: CommandOutline | undefined, output: string): boolean {
  if (!last?.isFilter) return false;
  const options = last.words.slice(1).join(" ");
  if (last.program === "head")
    return output.trimEnd().split("\n").length >= Number(/\d+/.exec(options)?.[0] ?? 10);
  return /^(?:e?grep|rg)$/.test(last.program) && !/fail|error|(?:^| )-\w*v/i.test(options);
}

/** A line stops at the part that fails, so that is the last one whose purpose its output mentions. */
function findFailedPart(parts: readonly string[], output: string): string {
  const opening = output.slice(0, 4000).toLowerCase();
  const isMentioned = (part: string) => opening.includes(findPurpose(part) ?? "\0");
  return parts.findLast(isMentioned) ?? parts.at(-1) ?? "";
}

function readFileChanges(command: CommandOutline): FileAction[] {
  const { program, gitSubcommand, operands, words, written, text, folder = "/" } = command;
  const locate = (path: string) => posix.resolve(folder, path);
  const toFile = (path: string, change: FileAction["change"], from?: string): FileAction[] =>
    /[*?…]/.test(path)
      ? []
      : [{ kind: "file", path: locate(path), change, from: from && locate(from) }];

  const verb = gitSubcommand ?? program;
  if (verb === "apply_patch")
    return readPatch(text ?? words[1] ?? "").flatMap((one) =>
      toFile(one.path, one.change, one.from),
    );
  if (verb === "rm")
    return gitSubcommand && words.some((word) => /^(?:--cached|--dry-run|-n)$/.test(word))
      ? []
      : operands.flatMap((path) => toFile(path, "deleted"));
  if (verb === "mv" || verb === "cp") {
    const to = operands.at(-1) ?? "";
    return operands.slice(0, -1).flatMap((from, _, sources) => {
      const isIntoFolder =
        sources.length > 1 || /[/.]$/.test(to) || (posix.extname(from) && !posix.extname(to));
      const path = isIntoFolder ? posix.join(to, posix.basename(from)) : to;
      return verb === "mv" ? toFile(path, "renamed", from) : toFile(path, "changed");
    });
  }
  return WRITES_FILES.test(verb) ? written.flatMap((path) => toFile(path, "changed")) : [];
}

/** Git's own report of a commit counts even if the rest of the line failed. A quiet commit has only its message. */
function readCommits(commands: CommandOutline[], output: string, hasFailed: boolean): WorkAction[] {
  if (!commands.some(({ gitSubcommand = "" }) => COMMITS.test(gitSubcommand))) return [];
  const reported = [...output.matchAll(COMMIT_LINE)].map(
    ([, branch, hash, subject = ""]): WorkAction => ({
      kind: "commit",
      hash,
      subject: clipText(subject, 160),
      branch: branch === "detached HEAD" ? undefined : branch,
    }),
  );
  if (reported.length > 0 || hasFailed || NOTHING_COMMITTED.test(output)) return reported;
  return commands
    .filter(
      ({ gitSubcommand, words }) => gitSubcommand === "commit" && !words.includes("--dry-run"),
    )
    .map(({ text = "" }) => ({
      kind: "commit",
      subject: clipText(text.trim().split("\n")[0] ?? "", 160),
    }));
}

function readBranch(commands: CommandOutline[], output: string, hasFailed: boolean): WorkAction[] {
  const git = commands.filter(({ gitSubcommand }) => gitSubcommand);
  const isReported = git.some(({ gitSubcommand = "" }) =>
    /^(?:status|checkout|switch)$/.test(gitSubcommand),
  );
  const reported = isReported ? [...output.matchAll(BRANCH_LINE)].at(-1)?.[1] : undefined;
  const line = git.map(({ words }) => words.join(" ")).join("\n");
  const made = /\b(?:checkout (?:-q )?-b|switch(?: -q)?(?: -c)?) (\w[\w./@+-]*)/i.exec(line)?.[1];
  const printed = /^git (?:branch --show-current|rev-parse --abbrev-ref HEAD)$/.test(line)
    ? /^\w[\w./@+-]{0,200}$/.exec(output.trim())?.[0]
    : undefined;
  const name = reported ?? (hasFailed ? undefined : (made ?? printed));
  return name ? [{ kind: "branch", name }] : [];
}

/** The lines of a command's output that `readCommand` goes by. */
export const listTellingLines = (output: string) => [
  ...(output.match(BRANCH_LINE) ?? []),
  ...(output.match(COMMIT_LINE) ?? []),
  ...(NOTHING_COMMITTED.exec(output) ?? []),
  ...[findFailureLine(output) ?? []].flat(),
];
