import type { Grant } from "@keelson/core-contracts";
import {
  AppId,
  ControlRight,
  coreFault,
  Name,
  Permission,
  ProjectName,
  Sensitivity,
} from "@keelson/core-contracts/internal";
import { z } from "zod";

const List = z.enum(["permissions", "projects", "domains", "tools", "apps", "controls"]);
const some = <Item extends z.ZodType>(item: Item, what: string) =>
  z.array(item).max(1000).optional().describe(what);

/** Each part that is given replaces what was there, and the others stay. */
export const GrantChange = z.strictObject({
  permissions: some(Permission, "Only these permissions."),
  projects: some(ProjectName, "Only these projects."),
  domains: some(Name.toLowerCase(), "Of the memories that have a domain, only these."),
  tools: some(Name, "Only the tools with these names."),
  apps: some(AppId, "Only these apps' events may be reported."),
  controls: some(ControlRight, "Only these control signals."),
  sensitivity: Sensitivity.optional().describe("Nothing above this."),
  all: some(List, "Lift the limit on this part."),
  none: some(List, "Allow nothing of this part."),
});
export type GrantChange = z.output<typeof GrantChange>;

export function partsOf(change: GrantChange): Partial<Grant> {
  const { sensitivity, all = [], none = [] } = change;
  const lists = List.options.flatMap((part) => {
    const listed = change[part] && [...new Set(change[part])];
    const ways = [listed, all.includes(part) && "all", none.includes(part) && []].filter(Boolean);
    if (ways.length > 1)
      throw coreFault("invalid_input", `${part} must be listed, or be all or none, and not both.`);
    return ways.map((way) => [part, way]);
  });
  return { ...Object.fromEntries(lists), ...(sensitivity && { sensitivity }) };
}
