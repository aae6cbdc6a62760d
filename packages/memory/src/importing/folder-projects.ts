import type { Workplace } from "@keelson/core-contracts";
import type { ReadContext } from "../deps.js";
import { memoise } from "./file-tree.js";

export type ImportFolders = ReturnType<typeof createFolderProjects>;

/** Finds the project of each folder that an import's files name. In a trial, no repository is recorded until `record`. */
export function createFolderProjects(
  { projects }: ReadContext,
  importer: { workplaceOf?: (folder: string) => Workplace },
  { named, project, isTrial }: { named?: string; project: string; isTrial: boolean },
) {
  const workplaceOf = memoise((folder) => importer.workplaceOf?.(folder) ?? { excluded: false });
  const tried: { folder: string; start: string; otherwise?: string; found: string }[] = [];
  let otherwise: string | undefined;

  async function findProject(folder: string, start: string) {
    const given = named ?? workplaceOf(folder).project;
    if (given !== undefined || !projects) return given ?? project;
    const found = await projects.findForImport(folder, { start, otherwise, isTrial });
    if (isTrial) tried.push({ folder, start, otherwise, found });
    return found;
  }
  const findOnce = memoise((start) => memoise((folder) => findProject(folder, start)));

  return {
    workplaceOf,
    findFolderProject: (folder: string, start: string) => findOnce(start)(folder),
    /** From now on, work in no known repository goes to the import's own project. */
    fallBackToOwnProject() {
      otherwise = project;
    },
    /** Records the repositories that were tried, and says whether each got the same project. */
    async record(): Promise<boolean> {
      for (const { folder, found, ...options } of tried)
        if ((await projects?.findForImport(folder, { ...options, isTrial: false })) !== found)
          return false;
      return true;
    },
  };
}
