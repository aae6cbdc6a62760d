import { readdir, stat } from "node:fs/promises";
import { basename, dirname, join, resolve } from "node:path";
import { buildTextSchema, coreFault, parseYaml } from "@keelson/core-contracts";
import { z } from "zod";
import { catchFileError, readFolder } from "../read-folder.js";
import { type Skill, SkillName } from "./skill.js";

/** The limit for a skill's instructions, and separately for its frontmatter. */
const MAX_CHARACTERS = 100_000;

/** Claude Code's patterns for what is no command, path or domain, such as a subagent's name. */
const UNMATCHED_PATTERN = /^(?:Task|Agent|Skill|SlashCommand|WebSearch)\((?!\*\))|\(\s*\)$/;

const scalar = z.union([z.string(), z.number(), z.boolean()]).transform(String);
const allowNullish = <Schema extends z.ZodType>(schema: Schema) =>
  schema.nullish().transform((value) => value ?? undefined);

/** Unknown fields are ignored, because other agents add their own. */
const Frontmatter = z.object({
  name: z.string().trim().normalize().pipe(SkillName),
  description: z.string().trim().pipe(buildTextSchema(1024)),
  license: allowNullish(scalar),
  compatibility: allowNullish(z.string().max(500)),
  metadata: allowNullish(
    z.record(
      z.string(),
      z.json().transform((value) => (typeof value === "string" ? value : JSON.stringify(value))),
    ),
  ),
  "allowed-tools": allowNullish(z.union([z.string(), z.array(z.string())])),
});

/** A skill that was read from disk, with warnings to show whoever installs it. */
export interface FoundSkill {
  readonly skill: Skill;
  readonly warnings: string[];
}

/** Reads the skill in a folder. If the folder has no `SKILL.md`, it reads the skill in each of its subfolders. */
export async function readSkills(path: string): Promise<FoundSkill[]> {
  if (!(await catchFileError(path, stat(path))).isDirectory())
    return [await readSkill(dirname(path), basename(path))];
  const names = await catchFileError(path, readdir(path));
  const own = findSkillFile(names);
  if (own) return [await readSkill(path, own)];

  const found: FoundSkill[] = [];
  for (const name of names.sort()) {
    const main = findSkillFile(await readdir(join(path, name)).catch(() => []));
    if (main) found.push(await readSkill(join(path, name), main));
  }
  if (found.length > 0) return found;
  throw coreFault(
    "file_not_found",
    `${path} has no SKILL.md, and neither has any folder directly in it.`,
  );
}

const findSkillFile = (names: readonly string[]) => names.find((name) => /^skill\.md$/i.test(name));

async function readSkill(folder: string, main: string): Promise<FoundSkill> {
  const file = join(folder, main);
  const { text, others, skipped } = await readFolder(folder, main);
  const [, head, body = ""] =
    /^(\s*---[ \t]*\n(?:.*?\n)??)---[ \t]*(?:\n(.*))?$/s.exec(text.replaceAll("\r", "\n")) ?? [];
  if (head === undefined)
    throw coreFault(
      "invalid_input",
      `${file} must start with its name and description, between two lines of ---.`,
    );
  if (Math.max(head.length, body.length) > MAX_CHARACTERS)
    throw coreFault(
      "input_too_large",
      `${file} has over 100,000 characters. Move some to files beside it.`,
    );
  const { "allowed-tools": tools, ...about } = parseYaml(
    Frontmatter,
    head.replace("---", ""),
    file,
  );

  const allowedTools =
    typeof tools === "string" ? (tools.match(/[^\s,()]+(?:\([^)]*\))?/g) ?? undefined) : tools;
  const unmatched = allowedTools?.filter((entry) => UNMATCHED_PATTERN.test(entry)) ?? [];
  const warnings = [
    basename(resolve(folder)).normalize() !== about.name &&
      `Its folder has another name. It is installed as ${about.name}.`,
    skipped.length > 0 &&
      `Left out, as links or not text: ${skipped.slice(0, 10).join(", ")}${skipped.length > 10 ? ", …" : ""}.`,
    unmatched.length > 0 &&
      `${unmatched.join(", ")}: this allows no call, since a pattern must be for a command, a path or a domain.`,
  ];
  return {
    skill: { ...about, instructions: body.trim(), allowedTools, files: others },
    warnings: warnings.filter((warning) => warning !== false),
  };
}
