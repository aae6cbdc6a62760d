import { z } from "zod";
import { Files } from "../read-folder.js";

export const SkillName = z
  .string()
  .max(64)
  .regex(
    /^[\p{Ll}\p{Lo}\p{N}]+(?:-[\p{Ll}\p{Lo}\p{N}]+)*$/u,
    "must be lower-case words with single hyphens between them",
  );

/** A folder in the Agent Skills format. */
export const Skill = z.strictObject({
  name: SkillName,
  description: z.string(),
  instructions: z.string(),
  license: z.string().optional(),
  compatibility: z.string().optional(),
  metadata: z.record(z.string(), z.string()).optional(),
  /** As its author wrote them. Without any, it narrows nothing. */
  allowedTools: z.array(z.string()).optional(),
  files: Files,
});
export type Skill = z.infer<typeof Skill>;

/**
 * Whether a skill's list has a tool. Lists are written for other agents too, so case does not count,
 * `mcp__SERVER__` may stand before a name, and a pattern for arguments, in brackets, is left to the policy.
 */
export function listsTool({ allowedTools }: Pick<Skill, "allowedTools">, tool: string): boolean {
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
