import { z } from "zod";

/**
 * A name: one line of printable text. Postgres cannot store NUL, and neither database keeps half a
 * surrogate pair.
 */
export const Name = z
  .string()
  .trim()
  .min(1)
  .max(200)
  .refine((name) => !/[\p{Cc}\p{Cs}]/u.test(name), "must be one line of printable text");

/** One tool's exact name. A glob, or a rule in Claude Code's syntax, would be kept and never match. */
export const ToolName = Name.refine(
  (name) => !/[*(){},]|^mcp__(?!.*__)/.test(name),
  "must be one tool's exact name, such as Bash or mcp__mail__send. A pattern such as Bash(git:*) goes in the policy",
);

/** Where Keelson keeps records that belong to no user's project, such as entities. */
export const SYSTEM_PROJECT = "_system";

const PERSONAL = "_me:";

/** Where Keelson keeps one person's memories for all their projects. */
export const toPersonalProject = (entityId: string) => PERSONAL + entityId;
/** Whether a project is one that `toPersonalProject` names. */
export const isPersonalProject = (project: string) => project.startsWith(PERSONAL);

/** The name of a user's project, in Unicode's composed form. */
export const ProjectName = Name.refine(
  (name) => name !== SYSTEM_PROJECT,
  `must not be ${SYSTEM_PROJECT}, which is reserved`,
)
  .refine((name) => !isPersonalProject(name), `must not start with ${PERSONAL}. Use the scope me`)
  .overwrite((name) => name.normalize());

export const DEFAULT_PROJECT = "default";

const PROJECT_FIELD_BRAND = Symbol.for("@keelson/core-contracts/ProjectField");

/** The `project` field of an operation. If the input omits it, the runtime fills in the caller's default project. */
export const ProjectField = Object.defineProperty(
  ProjectName.optional()
    .transform((project) => project ?? DEFAULT_PROJECT)
    .describe("By default, your git repository."),
  PROJECT_FIELD_BRAND,
  { value: true },
);

/** Whether a schema is `ProjectField`. Unlike `===`, this also holds for another installed copy of this package. */
export const isProjectField = (schema: object | undefined): boolean =>
  schema !== undefined && PROJECT_FIELD_BRAND in schema;

/** A path on the host's disk. */
export const Path = z
  .string()
  .min(1)
  .max(4096)
  .refine((path) => !path.includes("\0"), "must not hold a NUL character");

/** Returns a schema for text that is not blank, and has at most `maxLength` characters. */
export const buildTextSchema = (maxLength: number) =>
  z
    .string()
    .max(maxLength)
    .refine((text) => text.trim() !== "", "must not be empty")
    .meta({ minLength: 1 });
