import { isKnown, type ShellCommand } from "../script.js";
import type { Classifier, EffectContext } from "./classifier.js";
import { type GitCall, parseGitCall } from "./git-call.js";
import { coversFolder, findProject, isScratch, listPlaces } from "./places.js";
import { isRehearsal } from "./rehearsal.js";

const DISCARDS = "it discards uncommitted changes";
const ENDS_RECOVERY = "it deletes what git keeps to recover lost commits";
const SHARED_BRANCH =
  /^(?:refs\/heads\/)?(?:main|master|trunk|dev(?:elop(?:ment)?)?|stag(?:e|ing)|prod(?:uction)?|release(?:[/-].*)?)$/;

/** Says what work git would lose. A repository in a temporary folder has none, though its remote may. */
export const describeGitLoss: Classifier = (command, context) => {
  const git = parseGitCall(command);
  if (!git) return undefined;
  const takesDryRun = /^(?:clean|push|prune|reflog|rm|read-tree)$/.test(git.subcommand);
  if (isRehearsal(git.words, takesDryRun ? /^-[a-df-mp-zX]{0,20}n[a-zX]*$/ : undefined))
    return undefined;
  if (/[\0*?]/.test(git.subcommand)) return "which git command it runs is only known when it runs";

  const { where, script } = context;
  const folders = git.folder ? listPlaces(git.folder, command, where) : [];
  const inRepository = { ...command, folders };
  if (git.subcommand === "push") return describePush(git, inRepository, context);
  const isTrial =
    folders.length > 0 &&
    command.folders.every(isKnown) &&
    folders.every((folder) => isScratch(folder, where)) &&
    !script.settings.some((setting) => /^GIT_(?:DIR|WORK_TREE)=/.test(setting));
  return isTrial
    ? undefined
    : (describeDiscard(git, inRepository, context) ?? describeLostHistory(git));
};

/** Putting back a file by its name is an edit. Putting back a folder or a pattern loses changes that nobody has looked at. */
function describeDiscard(
  git: GitCall,
  command: ShellCommand,
  { where }: EffectContext,
): string | undefined {
  const { subcommand, operands, words, settings, has } = git;
  const isWhole = (path: string) =>
    /^[./*]*$|^:/.test(path) ||
    listPlaces(path, command, where).some((place) => coversFolder(place, findProject(where)));
  const isMany = (path: string) =>
    isWhole(path) ||
    /\/$|\*/.test(path) ||
    listPlaces(path, command, where).some((place) => where.files?.isFolder(place));
  const hasManyPaths = (paths: readonly string[]) =>
    paths.some(isMany) || has("--pathspec-from-file");

  switch (subcommand) {
    case "reset":
      // An unknown first word may be --hard, unless it is a commit that git has just worked out.
      return has("--hard") ||
        (/^-*\0/.test(words[1] ?? "") &&
          !(command.substituted?.[0] && parseGitCall(command.substituted[0])))
        ? DISCARDS
        : undefined;
    case "checkout": {
      const paths = words.includes("--") ? words.slice(words.indexOf("--") + 1) : operands.slice(1);
      // A first operand is usually a branch, whose name a folder may share.
      const isBroad =
        hasManyPaths(paths) || operands.some((one) => isWhole(one) || one.endsWith("/"));
      return (isBroad && (!has("-p", "--patch") || has("--no-patch"))) ||
        (has("-f", "--force") && paths.length === 0)
        ? DISCARDS
        : undefined;
    }
    case "restore":
      return hasManyPaths(operands) && (!has("-S", "--staged") || has("-W", "--worktree"))
        ? DISCARDS
        : undefined;
    case "switch":
      return has("-f", "--force", "--discard-changes") ? DISCARDS : undefined;
    case "checkout-index":
      return has("-f", "--force") && has("-a", "--all") ? DISCARDS : undefined;
    case "read-tree":
      return has("--reset") && has("-u") ? DISCARDS : undefined;
    case "rm":
      return has("-f", "--force") && !has("--cached") && operands.some(isWhole)
        ? DISCARDS
        : undefined;
    case "submodule":
    case "worktree":
      return /^(?:deinit|remove|update)$/.test(operands[0] ?? "") &&
        has("-f", "--force") &&
        !(
          operands[1] &&
          listPlaces(operands[1], command, where).some((place) => isScratch(place, where))
        )
        ? DISCARDS
        : undefined;
    case "clean": {
      const isForced =
        has("-f", "--force") ||
        !words.every(isKnown) ||
        settings.some((one) => one.startsWith("clean.requireforce"));
      return isForced &&
        (operands.length === 0 || operands.some((path) => isWhole(path) || !isKnown(path)))
        ? "it deletes untracked files, of which git has no copy"
        : undefined;
    }
    default:
      return undefined;
  }
}

function describeLostHistory({
  subcommand,
  operands: [action],
  words,
  settings,
  has,
}: GitCall): string | undefined {
  switch (subcommand) {
    case "stash":
      return action === "clear" || (action === "drop" && words.length > 2)
        ? "it deletes stashed changes"
        : undefined;
    case "branch":
      return has("-D") || (has("-d", "--delete") && has("-f", "--force"))
        ? "it deletes a branch whose commits may be nowhere else"
        : undefined;
    case "update-ref":
      return has("-d", "--stdin") ? "it deletes a ref with its reflog" : undefined;
    case "reflog":
      return /^(?:expire|delete|drop)$/.test(action ?? "") ? ENDS_RECOVERY : undefined;
    case "prune":
      return ENDS_RECOVERY;
    case "gc":
    case "maintenance":
    case "repack":
      return [...words, ...settings].some((word) =>
        /^(?:--(?:pr|unpack-un|cruft-ex)[\w-]*|gc\.(?:prune|reflog)expire\w*)=(?!never|false)/.test(
          word,
        ),
      )
        ? ENDS_RECOVERY
        : undefined;
    case "filter-branch":
    case "filter-repo":
      return words.length === 2 && has("--analyze", "--version")
        ? undefined
        : "it rewrites the repository's history";
    default:
      return undefined;
  }
}

function describePush(
  git: GitCall,
  command: ShellCommand,
  context: EffectContext,
): string | undefined {
  const { operands, words, settings, has } = git;
  if (has("-d", "--delete", "--prune", "--mirror") || operands.some((one) => /^:./.test(one)))
    return "it deletes branches or tags on the remote";
  const isForced =
    has("-f", "--force") ||
    operands.some((one) => one.startsWith("+")) ||
    settings.some((one) => /^remote\..*\.(?:mirror|push=\+)/.test(one));
  if (isForced) return "it overwrites history on the remote";
  if (operands[0]?.startsWith("\0") || words.some((word) => /^-+\0/.test(word)))
    return "whether it forces the push is only known when it runs";
  if (!has("--force-with-lease")) return undefined;

  // A lease is how one's own branch is updated after a rebase. It does not protect the commits that were fetched.
  const targets = (operands.length > 1 ? operands.slice(1) : ["HEAD"]).flatMap((refspec) =>
    refspec === "HEAD" ? listCurrentBranches(command, context) : refspec.replace(/^.*:/, ""),
  );
  return has("--all", "--branches") ||
    targets.some((name) => SHARED_BRANCH.test(name) || /[\0*]/.test(name))
    ? "it overwrites the history of a shared branch"
    : undefined;
}

/** The branch that is checked out, and any that the line itself checks out. */
function listCurrentBranches(
  { folders }: ShellCommand,
  { where, script }: EffectContext,
): string[] {
  const heads = [...folders, findProject(where)].map((folder) =>
    where.files?.readText?.(`${folder}/.git/HEAD`),
  );
  return [
    heads.find(Boolean)?.replace("ref: ", "").trim() ?? "",
    ...script.commands.flatMap((command) => {
      const git = parseGitCall(command);
      return git && /^(?:checkout|switch)$/.test(git.subcommand) && git.words.length === 2
        ? git.operands
        : [];
    }),
  ];
}
