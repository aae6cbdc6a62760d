import {
  AppId,
  ControlRight,
  coreFault,
  type Grant,
  Name,
  Permission,
  ProjectName,
  Sensitivity,
  ToolName,
} from "@keelson/core-contracts";
import { z } from "zod";

const GrantList = z.enum(["permissions", "projects", "domains", "tools", "apps", "controls"]);
const buildListField = <Item extends z.ZodType>(item: Item, what: string) =>
  z.array(item).max(1000).optional().describe(what);

/** Each part that is given replaces what was there, and the others stay. */
export const GrantChange = z.strictObject({
  permissions: buildListField(Permission, "Only these permissions."),
  projects: buildListField(ProjectName, "Only these projects."),
  domains: buildListField(Name.toLowerCase(), "Of the memories that have a domain, only these."),
  tools: buildListField(ToolName, "Only the tools with these names."),
  apps: buildListField(AppId, "Only these apps' events may be reported."),
  controls: buildListField(ControlRight, "Only these control signals."),
  sensitivity: Sensitivity.optional().describe("Nothing above this."),
  all: buildListField(GrantList, "Lift the limit on this part."),
  none: buildListField(GrantList, "Allow nothing of this part."),
});
export type GrantChange = z.output<typeof GrantChange>;

export function toGrantParts(change: GrantChange): Partial<Grant> {
  const { sensitivity, all = [], none = [] } = change;
  const lists = GrantList.options.flatMap((part) => {
    const listed = change[part] && [...new Set(change[part])];
    const ways = [listed, all.includes(part) && "all", none.includes(part) && []].filter(Boolean);
    if (ways.length > 1)
      throw coreFault("invalid_input", `${part} must be listed, or be all or none, and not both.`);
    return ways.map((way) => [part, way]);
  });
  return { ...Object.fromEntries(lists), ...(sensitivity && { sensitivity }) };
}
