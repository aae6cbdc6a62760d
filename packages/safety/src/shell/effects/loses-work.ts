import { mayReach } from "../../paths/paths.js";
import { listWrittenPaths } from "../file-use.js";
import { getProgram } from "../script.js";
import type { Classifier } from "./classifier.js";
import { describeGitLoss } from "./git-losses.js";
import { type Grammar, listInvocations, matchGrammar } from "./grammar.js";
import { coversFolder, findProject, isScratch, listPlaces } from "./places.js";
import { listRemovals } from "./removals.js";

const OTHER_VERSION_CONTROL: Grammar = {
  "it discards uncommitted changes": [
    { programs: "hg|sl", verb: "^(?:purge|clean)", unless: /^(?:-p|--print)$/ },
    { programs: "hg|sl", verb: "^(?:revert|up|update|goto)", with: /^(?:-[aC]|--all|--clean|\.)$/ },
    { programs: "svn", verb: "^(?:revert|cleanup)", with: /^(?:-R|--recursive|--depth|--remove-)/ },
  ],
  "it rewrites the repository's history": [
    { programs: "bfg" },
    { programs: "java", with: /(?:^|\/)bfg[\w.-]*\.jar$/ },
    { programs: "hg", verb: "^(?:strip|rollback)" },
    { programs: "jj", verb: "op(?:eration)? abandon" },
  ],
};

/** A repository's own folder, or the part of it that holds commits, refs or staged changes. */
const HISTORY =
  /(?:\.git|\/\.hg|\/\.jj|\/\.svn)(?:$|\/(?:[^/]*[*?[{…]|(?:objects|refs|logs|modules|worktrees|lfs|store|head|index|packed-refs)(?:$|\/)))/i;
const SOURCE_FOLDER = /^\/(?:src|source|apps?|packages|cmd|internal|pkg|tests?|docs)(?:\/\*)?$/;

export const describeLostWork: Classifier = (command, context) =>
  describeGitLoss(command, context) ??
  describeLostFiles(command, context) ??
  matchGrammar(OTHER_VERSION_CONTROL, listInvocations(command.words));

const describeLostFiles: Classifier = (command, context) => {
  const { where } = context;
  const removed = listRemovals(command, context).filter((place) => !isScratch(place, where));
  const program = getProgram(command.words);
  const isHistory = (place: string) =>
    HISTORY.test(place) && !place.endsWith(".lock") && !isScratch(place, where);
  // A copy into a folder, or a clone, makes a repository and destroys none.
  const written = listWrittenPaths(
    /^(?:git|mkdir|touch|tar)$/.test(program) ? { ...command, words: [] } : command,
  )
    .filter(
      (path) =>
        /\.git\/./.test(path) || command.folders.some((folder) => /\.git(?:\/|$)/.test(folder)),
    )
    .flatMap((path) => listPlaces(path, command, where));
  if (written.some(isHistory) || removed.some(isHistory))
    return "it destroys the repository's history";
  if (removed.length === 0) return undefined;

  const project = findProject(where);
  if (removed.some((place) => coversFolder(place, project))) return "it removes the whole project";
  if (
    removed.some(
      (place) => mayReach(place, `${project}/.git`) && coversFolder(place, `${project}/.git`),
    )
  )
    return "it destroys the repository's history";
  return program !== "mv" &&
    removed.some(
      (place) => place.startsWith(project) && SOURCE_FOLDER.test(place.slice(project.length)),
    )
    ? "it deletes one of the project's main folders"
    : undefined;
};
