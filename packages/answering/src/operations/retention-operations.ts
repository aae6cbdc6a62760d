import { Id, toIso } from "@keelson/core-contracts";
import { z } from "zod";
import { applyRetention, RetentionResult } from "../retention/apply.js";
import { defineHistoryOperation } from "./operation.js";

export const retentionOperations = {
  retentionApply: defineHistoryOperation({
    name: "retention_apply",
    summary:
      "Erase or archive what the retention rules have made due, now and not in the background.",
    permission: "store:manage",
    effect: "destructive",
    input: z.strictObject({ dryRun: z.boolean().optional().describe("Only count.") }),
    output: RetentionResult,
    run: ({ history, retention, signal }, { dryRun }) =>
      applyRetention(history, retention, { dryRun, signal }),
  }),

  archiveList: defineHistoryOperation({
    name: "archive_list",
    summary: "List the archive's segments, oldest first.",
    permission: "store:manage",
    effect: "read",
    input: z.strictObject({}),
    output: z.object({
      segments: z.array(
        z.object({
          id: z.string(),
          project: z.string(),
          events: z.int(),
          bytes: z.int(),
          since: z.iso.datetime(),
          until: z.iso.datetime(),
        }),
      ),
    }),
    async run({ history: { journal, database } }) {
      const segments = await journal.retention.segments(database);
      return {
        segments: segments.map((one) => ({
          ...one,
          since: toIso(one.since),
          until: toIso(one.until),
        })),
      };
    },
  }),

  archiveRestore: defineHistoryOperation({
    name: "archive_restore",
    summary: "Move segments' payloads back out of the archive.",
    permission: "store:manage",
    effect: "write",
    input: z.strictObject({
      ids: z.array(Id).optional().describe("The segments. By default, all."),
    }),
    output: z.object({ events: z.int() }),
    async run({ history: { journal, database }, signal }, { ids }) {
      const all = async () => (await journal.retention.segments(database)).map(({ id }) => id);
      let events = 0;
      for (const id of new Set(ids?.length ? ids : await all())) {
        signal.throwIfAborted();
        await database.giveWay();
        events += await database.transaction((tx) => journal.retention.restore(tx, id));
      }
      return { events };
    },
  }),
};
