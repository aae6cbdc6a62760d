import { createInstalledStore, type InstalledArtifact } from "@keelson/artifact-store";
import { allowsTool, listToolPatterns, type Registry, type Skill } from "@keelson/capabilities";
import {
  type Caller,
  check,
  FULL_GRANT,
  getErrorCode,
  getErrorMessage,
  intersectGrants,
  readArguments,
  slicePage,
  type ToolCall,
  type ToolDescription,
} from "@keelson/core-contracts";
import type { Run } from "@keelson/runs";
import { SKILL_TOOL_NAME } from "@keelson/runs";
import type { ToolLimit } from "@keelson/safety";
import { z } from "zod";
import { findSkills, type SkillDeps, SkillKind } from "./skill-index.js";

const PAGE_CHARACTERS = 30_000;
export const SKILLS_OFFERED = 5;

const SkillRequest = z.object({
  name: z.string().max(200).optional().describe("The skill to load."),
  file: z
    .string()
    .optional()
    .describe("With a name: one of the files that its instructions mention."),
  offset: z.int().min(0).optional().describe("With a long file: the character to start at."),
  query: z.string().optional().describe("In place of a name: what you need a skill for."),
});

/**
 * The tool with which a model loads a skill. The loop answers it from what is installed, so no policy has to
 * list it.
 */
export const SKILL_TOOL: ToolDescription = {
  name: SKILL_TOOL_NAME,
  description:
    "Load a skill's instructions before you do the work that it describes, or search for a skill.",
  inputSchema: z.toJSONSchema(SkillRequest),
};

export const formatSkill = ({ body: { name, description } }: InstalledArtifact<Skill>) =>
  JSON.stringify({ name, description });

/** Returns what to tell the model, and the skill if one was loaded. */
export async function answerSkillCall(
  deps: SkillDeps,
  run: Run,
  call: ToolCall,
): Promise<{ text: string; isError: boolean; loaded?: InstalledArtifact<Skill> }> {
  const { project } = run;
  const failure = (text: string) => ({ text, isError: true });
  const read = readArguments(call);
  const request = read.kind === "valid" ? check(SkillRequest, read.arguments) : undefined;
  if (!request?.ok) return failure(request?.message ?? "The arguments must be a JSON object.");
  const { name, file, offset = 0, query = "" } = request.value;
  if (!name) {
    const found = (await findSkills(deps, project, query, SKILLS_OFFERED)) ?? [];
    return { text: found.map(formatSkill).join("\n") || "No skill fits that.", isError: false };
  }

  try {
    // `@VERSION` is ignored, because an earlier version may have been replaced for what it told models to do.
    const installed = await createInstalledStore(deps, SkillKind).find(
      name.replace(/@.*/s, ""),
      project,
    );
    const loaded = (await deps.findTrialSkill?.(run, installed)) ?? installed;
    const { instructions, files } = loaded.body;
    const names = files.slice(0, 100).map(({ path }) => path);
    const paths = `Its files: ${names.join(", ") || "none"}`;
    if (!file || /^(\.\/)?skill\.md$/i.test(file))
      return {
        text: files.length > 0 ? `${instructions}\n\n${paths}` : instructions,
        isError: false,
        loaded,
      };
    const text = files.find(({ path }) => path === file.replace(/^\.\//, ""))?.text;
    if (text === undefined) return failure(`${name} has no such file. ${paths}`);
    const { page, next } = slicePage(text, offset, PAGE_CHARACTERS);
    return { text: next ? `${page}\n[Go on with offset ${next}.]` : page, isError: false, loaded };
  } catch (error) {
    if (getErrorCode(error) !== "not_installed") throw error;
    return failure(getErrorMessage(error).replace(/ See: .*/, " Search with query."));
  }
}

/** Grants are intersected and limits add up, so loading a skill can only take calls away. */
export function narrowToSkill(skill: Skill, caller: Caller, { tools: known }: Registry) {
  if (!skill.allowedTools) return { caller, limits: [] };
  const findServer = (tool: string) => known.get(tool)?.listing?.server;
  const tools = [...known.keys()].filter((tool) => allowsTool(skill, tool, findServer(tool)));
  return {
    caller: { ...caller, grant: intersectGrants(caller.grant, { ...FULL_GRANT, tools }) },
    limits: tools.flatMap((tool): ToolLimit[] => {
      const patterns = listToolPatterns(skill, tool, findServer(tool));
      return patterns ? [{ tool, patterns }] : [];
    }),
  };
}
