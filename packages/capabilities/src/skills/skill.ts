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

/**
 * Whether a skill's `allowedTools` includes a tool. Skills are written for other agents too, so
 * case is ignored, and a name may start with `mcp__SERVER__`. A pattern for arguments, as in
 * `Bash(git *)`, is left to the policy.
 */
export function allowsTool({ allowedTools }: Pick<Skill, "allowedTools">, tool: string): boolean {
  const name = tool.toLowerCase();
  return (
    allowedTools?.some((entry) => {
      const listed = entry.toLowerCase().replace(/\(.*$/s, "");
      return [listed, listed.replace(/^mcp__.+?__(?=[^*])/, "")].some((one) =>
        one.endsWith("*") ? name.startsWith(one.slice(0, -1)) : name === one,
      );
    }) ?? true
  );
}
