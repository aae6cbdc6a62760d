import { hostname } from "node:os";
import type { CommandContext } from "../operations/presentation.js";
import { formatTable } from "../terminal/layout.js";
import { print } from "../terminal/print.js";

/** Lists the projects that hold anything, each with the checkouts that use it. */
export async function showProjects({ options, invoke, show }: CommandContext<"projects">) {
  const { projects } = await invoke("projects", {});
  if (options.json) return show({ projects });
  const { checkouts } = await invoke("projectList", {});
  const rows = projects.flatMap((project) => {
    const own = checkouts.filter((checkout) => checkout.project === project);
    if (own.length === 0) return [[project, "", ""]];
    return own.map(({ folder, host, remote }) => [
      project,
      host === hostname() ? folder : `${host}:${folder}`,
      remote ?? "",
    ]);
  });
  print(rows.length > 0 ? formatTable(rows) : "Nothing is stored yet.");
}
