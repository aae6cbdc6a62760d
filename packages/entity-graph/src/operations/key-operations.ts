import { Id } from "@keelson/core-contracts";
import { z } from "zod";
import { readGraph } from "../deps.js";
import { revokeKey, rotateKey } from "../keys/change-key.js";
import { createKey, NewKey } from "../keys/create-key.js";
import { KeySummary, listKeys } from "../keys/list-keys.js";
import { defineGraphOperation, toWriteHandler } from "./operation.js";

const KeyId = Id.describe("The key's id, from the list of keys.");

/** The operations on keys, for a host to serve. Each runs with `{ entities }`, an `EntityGraph`. */
export const keyOperations = {
  keyCreate: defineGraphOperation({
    name: "key_create",
    summary: "Make a key for an agent or a person. It is shown once.",
    permission: "access:manage",
    effect: "write",
    showsSecret: true,
    input: NewKey,
    output: z.object({
      key: z.string(),
      id: z.string(),
      entityId: z.string(),
      note: z.string().optional().describe("Given when its entity holds less than was asked for."),
    }),
    run: toWriteHandler(createKey),
  }),

  keyList: defineGraphOperation({
    name: "key_list",
    summary: "List the keys, and what each may do.",
    permission: "access:manage",
    effect: "read",
    input: z.strictObject({}),
    output: z.object({ keys: z.array(KeySummary) }),
    run: async ({ entities }) => ({ keys: await readGraph(entities.deps, listKeys) }),
  }),

  keyRotate: defineGraphOperation({
    name: "key_rotate",
    summary: "Give a key a new secret, which is shown once.",
    permission: "access:manage",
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
    run: toWriteHandler((to, { id, graceMinutes }) => rotateKey(to, id, graceMinutes)),
  }),

  keyRevoke: defineGraphOperation({
    name: "key_revoke",
    summary: "Stop a key from working, at once.",
    permission: "access:manage",
    effect: "write",
    atomic: true,
    input: z.strictObject({ id: KeyId }),
    output: z.object({ id: z.string() }),
    run: toWriteHandler((to, { id }) => revokeKey(to, id).then(() => ({ id }))),
  }),
};
