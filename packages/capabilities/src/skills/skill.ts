import { z } from "zod";
import { TextFiles } from "../read-folder.js";

export const SkillName = z
  .string()
  .max(64)
  .regex(
    /^[\p{Ll}\p{Lo}\p{N}]+(?:-[\p{Ll}\p{Lo}\p{N}]+)*$/u,
    "must be lower-case words with single hyphens between them",
  );

/** The contents of a folder in the Agent Skills format. */
export const Skill = z.strictObject({
  name: SkillName,
  description: z.string(),
  instructions: z.string(),
  license: z.string().optional(),
  compatibility: z.string().optional(),
  metadata: z.record(z.string(), z.string()).optional(),
  /** The tools that the skill may use, as its author wrote them. If this is omitted, every tool is allowed. */
  allowedTools: z.array(z.string()).optional(),
  files: TextFiles,
});
export type Skill = z.infer<typeof Skill>;

type ToolList = Pick<Skill, "allowedTools">;

/** Whether a skill's `allowedTools` includes a tool, for any arguments or only for some. */
export const allowsTool = (skill: ToolList, tool: string, server?: string): boolean =>
  listEntries(skill, tool, server).length > 0;

/** The patterns to which a skill limits a tool's calls, such as `git:*` of `Bash(git:*)`. Undefined if it sets no limit. */
export function listToolPatterns(
  skill: ToolList,
  tool: string,
  server?: string,
): string[] | undefined {
  const patterns = listEntries(skill, tool, server).map(
    (entry) => /\((.*?)\)?$/s.exec(entry)?.[1]?.trim() ?? "*",
  );
  return patterns.includes("*") ? undefined : patterns;
}

/**
 * Skills are written for other agents too, so case is ignored, and a name may start with
 * `mcp__SERVER__`. `mcp__SERVER` alone, like `mcp__SERVER__*`, is all of that server's tools.
 */
function listEntries({ allowedTools = ["*"] }: ToolList, tool: string, server?: string): string[] {
  const name = tool.toLowerCase();
  return allowedTools.filter((entry) => {
    const listed = entry
      .toLowerCase()
      .replace(/\(.*$/s, "")
      .replace(/^mcp__(?!.*(?:__|\*)).+/, "$&__*");
    if (server && listed === `mcp__${server.toLowerCase()}__*`) return true;
    return [listed, listed.replace(/^mcp__.+?__(?=[^*])/, "")].some((one) =>
      one.endsWith("*") ? name.startsWith(one.slice(0, -1)) : name === one,
    );
  });
}
