import { defineEvent, Id } from "@keelson/core-contracts";
import { z } from "zod";

/** The event that an installed store appends at each change. Give it to `createJournal`. */
export const InstallationChanged = defineEvent({
  type: "installation.changed",
  summary:
    "The workflow, skill, component or schedule that this event names was installed or removed.",
  producers: ["artifact-store"],
  payload: z.strictObject({ kind: Id, status: z.enum(["active", "removed"]) }),
});
