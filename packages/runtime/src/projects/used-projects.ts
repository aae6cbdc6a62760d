import { isWithin, resolveLinks } from "../workplace/folders.js";
import { readEarlier } from "./choose-project.js";
import { identifyByConfig } from "./identify-checkout.js";
import { locate } from "./locate-checkout.js";
import type { CheckoutRow } from "./tables.js";

/**
 * Lists each project that a folder's repository, a clone of it or a checkout around it has used. A commit or an agent
 * can change the project, with a `.keelson-project`, a remote or a `git init`, and that must not shed a project's rules.
 */
export function listUsedProjects(folder: string, rows: readonly CheckoutRow[]): string[] {
  const [path, { plain }] = [resolveLinks(folder), locate(folder)];
  const remote = plain && identifyByConfig(plain).remote;
  return rows
    .filter(
      (row) =>
        isWithin(path, row.folder) ||
        (row.stamp !== null && row.stamp === plain?.stamp) ||
        (row.remote !== null && row.remote === remote),
    )
    .flatMap((row) => [row, ...readEarlier(row)].map(({ project }) => project));
}
