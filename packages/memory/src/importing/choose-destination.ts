import type { ImportContext } from "./format.js";

/** The project that something goes to, or the reason for leaving it out. */
export type Destination = { readonly project: string } | { readonly skipped: string };

export const EXCLUDED = "in an excluded repository";
const OF_UNKNOWN_REPOSITORY = { skipped: "of an unknown repository, so it needs --project" };

/**
 * Chooses the project for what was said in `folder` at `time`, in a conversation that began in
 * `start`. Nothing is taken from a time when either was excluded.
 */
export async function chooseMessageProject(
  context: ImportContext,
  { folder, start = folder, time = 0 }: { folder?: string; start?: string; time?: number },
): Promise<Destination> {
  if (!start) return chooseClientFileProject(context, time);
  const folders = [folder || start, start] as const;
  if (folders.some((one) => isExcluded(context, one, time))) return { skipped: EXCLUDED };
  return { project: (await context.findFolderProject?.(...folders)) ?? context.project };
}

/**
 * Chooses a project by where a client keeps the file. With no `time` that is for a note, which may
 * have grown at any time, and so is left out if its folder was ever excluded.
 */
export async function chooseClientFileProject(
  context: ImportContext,
  time = 0,
): Promise<Destination> {
  const { clientFile, project, isProjectNamed } = context;
  if (!clientFile) return { project };
  const { folders } = clientFile;
  if (folders.some((folder) => isExcluded(context, folder, time))) return { skipped: EXCLUDED };
  if (isProjectNamed) return { project };

  const projects = new Set<string | undefined>();
  for (const folder of folders) projects.add(await context.findFolderProject?.(folder, folder));
  const [only] = projects;
  return only && projects.size === 1 ? { project: only } : OF_UNKNOWN_REPOSITORY;
}

function isExcluded({ workplaceOf }: ImportContext, folder: string, time: number) {
  const { excluded, excludedUntil = -1 } = workplaceOf(folder);
  return excluded || time <= excludedUntil;
}
