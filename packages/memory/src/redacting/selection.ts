import {
  type Caller,
  coreFault,
  Id,
  Name,
  ProjectName,
  resolveDefaultProject,
} from "@keelson/core-contracts";
import { z } from "zod";

/** Chooses what to export or redact: by id, or by labels, all of which must match. */
export const RecordSelection = z.strictObject({
  ids: z.array(Id).max(1000).optional().describe("Ids, as recall or the list of runs shows them."),
  person: Name.optional().describe("What this person said, is filed under or is named in."),
  conversation: Name.optional().describe("This conversation, and the memories that came up in it."),
  endUser: Name.optional().describe("What belongs to this end user."),
  project: ProjectName.optional().describe(
    "Alone, the whole project. With another, where to look in place of the current project.",
  ),
  allProjects: z.boolean().optional().describe("Look in every project."),
});
export type RecordSelection = z.output<typeof RecordSelection>;

export const hasLabels = ({ person, conversation, endUser }: RecordSelection) =>
  [person, conversation, endUser].some(Boolean);

/** Whether something has the selection's end user and conversation, where the selection names them. */
export const matchesFiling = (
  selection: RecordSelection,
  { endUser, conversation }: Pick<RecordSelection, "endUser" | "conversation">,
) =>
  (selection.endUser ?? endUser) === endUser &&
  (selection.conversation ?? conversation) === conversation;

/** Whether a selection has any id, label or project, and so does not mean the whole store. */
export const hasSelection = (selection: RecordSelection) =>
  Boolean(selection.ids?.length || selection.project) || hasLabels(selection);

/**
 * Returns the one project that a selection keeps to. That is undefined for ids, which name their
 * records wherever those are, and for `allProjects`.
 */
export function resolveProject(caller: Caller, selection: RecordSelection): string | undefined {
  const { ids = [], project, allProjects } = selection;
  if (ids.length > 0 && (project || hasLabels(selection))) {
    throw coreFault(
      "invalid_input",
      "ids cannot go with a person, conversation, end user or project.",
    );
  }
  if (allProjects && project)
    throw coreFault("invalid_input", "allProjects cannot go with a project. Give one of them.");
  return ids.length > 0 || allProjects ? undefined : (project ?? resolveDefaultProject(caller));
}
