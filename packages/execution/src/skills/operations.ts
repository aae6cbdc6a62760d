import {
  createInstalledStore,
  INSTALL_ACCESS,
  InstalledSummary,
  InstallProjectField,
  InstallResult,
  summariseInstalled,
  VersionedName,
} from "@keelson/artifact-store";
import { readSkills, Skill } from "@keelson/capabilities";
import {
  buildTextSchema,
  coreFault,
  defineOperation,
  Name,
  Path,
  ProjectField,
  requireScope,
} from "@keelson/core-contracts";
import { redactValue } from "@keelson/safety";
import { z } from "zod";
import { findSkills, installSkill, type SkillDeps, SkillKind } from "./skill-index.js";

const operation = defineOperation<SkillDeps>();
const READS = { permission: "runs:start", effect: "read" } as const;

/** The operations that install, list, show and remove skills. */
export const skillOperations = {
  skillInstall: operation({
    name: "skill_install",
    summary: "Install a SKILL.md folder, or a folder of them, for runs to find and load.",
    ...INSTALL_ACCESS,
    local: true,
    input: z.strictObject({ path: Path.describe("The folder."), project: InstallProjectField }),
    output: z.object({
      installed: z.array(InstallResult.extend({ warnings: z.array(z.string()) })),
    }),
    async run(deps, { path, project }) {
      const found = await readSkills(path);
      const names = found.map(({ skill }) => skill.name);
      const repeated = names.find((name, at) => names.indexOf(name) !== at);
      if (repeated)
        throw coreFault(
          "invalid_input",
          `Two skills in ${path} are called ${repeated}. Rename one.`,
        );

      return deps.database.transaction(async (tx) => {
        const all = [];
        for (const { skill, warnings } of found) {
          const { value, kinds } = await redactValue(skill);
          const { installed, changed } = await installSkill(deps, tx, deps.caller, value, project);
          const redacted =
            kinds.length > 0 ? ["What looked like a credential was blacked out."] : [];
          all.push({
            ...summariseInstalled(installed),
            changed,
            warnings: [...warnings, ...redacted],
          });
        }
        return { installed: all };
      });
    },
  }),

  skillList: operation({
    name: "skill_list",
    summary: "List a project's skills, or those that a run would find for a task.",
    ...READS,
    input: z.strictObject({
      query: buildTextSchema(10_000).optional().describe("A task."),
      project: ProjectField,
    }),
    output: z.object({ installed: z.array(InstalledSummary) }),
    async run(deps, { query, project }) {
      requireScope(deps.caller, project, "internal");
      const found = query
        ? await findSkills(deps, project, query, 10)
        : await createInstalledStore(deps, SkillKind).listActive(project);
      return { installed: found?.map(summariseInstalled) ?? [] };
    },
  }),

  skillShow: operation({
    name: "skill_show",
    summary: "Show a skill's instructions, tools, files and versions.",
    ...READS,
    input: z.strictObject({ name: VersionedName, project: ProjectField }),
    output: InstalledSummary.extend({
      ...Skill.shape,
      name: z.string(),
      files: z.array(z.string()),
      versions: z.array(InstalledSummary),
    }),
    async run(deps, { name, project }) {
      requireScope(deps.caller, project, "internal");
      const store = createInstalledStore(deps, SkillKind);
      const found = await store.find(name, project);
      const versions = (await store.listVersions(found)).map(summariseInstalled);
      return {
        ...summariseInstalled(found),
        ...found.body,
        files: found.body.files.map(({ path }) => path),
        versions,
      };
    },
  }),

  skillRemove: operation({
    name: "skill_remove",
    summary: "Have runs find a skill no more.",
    ...INSTALL_ACCESS,
    input: z.strictObject({ name: Name.describe("Its name."), project: InstallProjectField }),
    output: InstalledSummary,
    run: (deps, { name, project }) =>
      deps.database.transaction(async (tx) => {
        const removed = await createInstalledStore(deps, SkillKind).remove(
          tx,
          deps.caller,
          name,
          project,
        );
        await deps.index.replace(tx, [removed.id], []);
        return summariseInstalled(removed);
      }),
  }),
};
