import { Name, ProjectName } from "@keelson/core-contracts";
import { z } from "zod";
import { Installed } from "./shelf.js";

/* What the operations on workflows, skills and components have in common. */

export const INSTALLS = { permission: "store:manage", effect: "write" } as const;

export const OnlyIn = ProjectName.optional().describe(
  "For this project alone. By default, for every project.",
);
export const Versioned = Name.describe("Its name, or NAME@VERSION.");
export const Installation = Installed.extend({
  changed: z.boolean().describe("False if it was installed already."),
});
