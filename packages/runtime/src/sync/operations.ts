import { resolve } from "node:path";
import { coreFault, defineOperation, isPersonSpeaking, OWNER, Path } from "@keelson/core-contracts";
import { z } from "zod";
import { SyncReport } from "./report.js";
import { type SyncDeps, syncLaptops } from "./sync-laptops.js";

const operation = defineOperation<{ readonly syncing: SyncDeps }>();

export const syncOperations = {
  sync: operation({
    name: "sync",
    summary: "Merge memory with your other laptops', through a folder that they all reach.",
    permission: "store:manage",
    effect: "write",
    local: true,
    input: z.strictObject({
      folder: Path.describe("On a USB stick, in Dropbox or the like. Only you should have access."),
    }),
    output: SyncReport,
    async run({ syncing, caller }, { folder }) {
      // It gives a file's words the origin `user`, and reads and writes every project.
      if (caller.entityId !== OWNER.entityId || !isPersonSpeaking(caller))
        throw coreFault(
          "permission_denied",
          "Only the owner can sync. Ask them to run: keelson sync FOLDER",
        );
      return syncLaptops(syncing, resolve(folder));
    },
  }),
};
