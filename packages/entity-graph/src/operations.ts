import { defineOperation, Id } from "@keelson/core-contracts";
import { z } from "zod";
import type { EntityGraph } from "./entity-graph.js";
import { NewKey } from "./keys/create-key.js";
import { KeySummary } from "./keys/list-keys.js";

const operation = defineOperation<{ entities: EntityGraph }>();

const KeyId = Id.describe("The key's id, from the list of keys.");

export const entityOperations = {
  keyCreate: operation({
    name: "key_create",
    summary: "Make a key for an agent or a person. It is shown once.",
    permission: "entities:manage",
    effect: "write",
    showsSecret: true,
    input: NewKey,
    output: z.object({ key: z.string(), id: z.string(), entityId: z.string() }),
    run: ({ entities, caller }, input) => entities.createKey(caller, input),
  }),

  keyList: operation({
    name: "key_list",
    summary: "List the keys, and what each may do.",
    permission: "entities:manage",
    effect: "read",
    input: z.strictObject({}),
    output: z.object({ keys: z.array(KeySummary) }),
    run: async ({ entities }) => ({ keys: await entities.listKeys() }),
  }),

  keyRotate: operation({
    name: "key_rotate",
    summary: "Give a key a new secret, which is shown once.",
    permission: "entities:manage",
    effect: "write",
    showsSecret: true,
    input: z.strictObject({
      id: KeyId,
      graceMinutes: z
        .int()
        .min(0)
        .max(43_200)
        .default(0)
        .describe("For how long the old one works too."),
    }),
    output: z.object({ key: z.string(), id: z.string() }),
    run: ({ entities, caller }, { id, graceMinutes }) =>
      entities.rotateKey(caller, id, graceMinutes),
  }),

  keyRevoke: operation({
    name: "key_revoke",
    summary: "Stop a key from working, at once.",
    permission: "entities:manage",
    effect: "write",
    input: z.strictObject({ id: KeyId }),
    output: z.object({ id: z.string() }),
    async run({ entities, caller }, { id }) {
      await entities.revokeKey(caller, id);
      return { id };
    },
  }),
};
