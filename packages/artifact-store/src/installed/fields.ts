import { Name, ProjectName } from "@keelson/core-contracts";
import { z } from "zod";
import { InstalledSummary } from "./installed-store.js";

/** The permission and effect of an operation that installs or removes. */
export const INSTALL_ACCESS = { permission: "store:manage", effect: "write" } as const;

/** The `project` field of an operation that installs or removes. */
export const InstallProjectField = ProjectName.optional().describe(
  "For this project alone. By default, for every project.",
);
/** A field that takes `NAME` or `NAME@VERSION`. */
export const VersionedName = Name.describe("Its name, or NAME@VERSION.");
/** The output of an operation that installs. */
export const InstallResult = InstalledSummary.extend({
  changed: z.boolean().describe("False if it was installed already."),
});
