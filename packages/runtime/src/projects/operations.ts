import {
  coreFault,
  defineOperation,
  isPersonSpeaking,
  Path,
  ProjectName,
} from "@keelson/core-contracts";
import { z } from "zod";
import type { Projects } from "./projects.js";

const operation = defineOperation<{ readonly projects: Projects }>();

export const projectOperations = {
  projectList: operation({
    name: "project_list",
    summary: "List the repositories and folders that use each project.",
    permission: "store:manage",
    effect: "read",
    local: true,
    input: z.strictObject({}),
    output: z.object({
      checkouts: z.array(
        z.object({
          project: z.string(),
          folder: z.string(),
          host: z.string(),
          remote: z.string().nullable(),
        }),
      ),
    }),
    run: async ({ projects }) => ({
      checkouts: (await projects.listCheckouts()).map(({ project, folder, host, remote }) => ({
        project,
        folder,
        host,
        remote,
      })),
    }),
  }),

  projectLink: operation({
    name: "project_link",
    summary:
      "Choose the project of the repository that you are in, or answer its .keelson-project.",
    permission: "store:manage",
    effect: "write",
    local: true,
    input: z.strictObject({
      name: ProjectName.describe("The project, which may be a new one."),
      folder: Path.default(".").describe("In place of the working folder."),
    }),
    output: z.object({ project: z.string() }),
    async run({ projects, caller }, { name, folder }) {
      if (!isPersonSpeaking(caller))
        throw coreFault("permission_denied", "Only a person can choose a repository's project.");
      await projects.link(folder, name);
      return { project: name };
    },
  }),
};
