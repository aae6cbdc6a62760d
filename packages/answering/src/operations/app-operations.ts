import { AppId, Name, ProjectField } from "@keelson/core-contracts";
import { z } from "zod";
import { BUILT_IN } from "../apps/built-in.js";
import { AppManifest, EventTypeDefinition } from "../apps/manifest.js";
import { registerManifest } from "../apps/register.js";
import { addEdgeRequest, listWaitingRequests } from "../edge/requests.js";
import { ingestEvents } from "../reporting/ingest.js";
import { defineHistoryOperation } from "./operation.js";

export const appOperations = {
  eventsAdd: defineHistoryOperation({
    name: "events_add",
    summary: "Store CloudEvents that an app reports: all of them, or none.",
    permission: "events:write",
    effect: "write",
    namesEndUsers: true,
    atomic: true,
    input: z.strictObject({
      events: z.array(z.unknown()).max(1000).describe("CloudEvents 1.0, in their JSON format."),
      project: ProjectField,
    }),
    output: z.object({
      events: z.array(
        z.object({
          id: z.string(),
          keelsonid: z.string(),
          outcome: z.enum(["stored", "duplicate"]),
        }),
      ),
    }),
    run: ({ history, caller }, input) => ingestEvents(history, caller, input),
  }),

  appsRegister: defineHistoryOperation({
    name: "apps_register",
    summary: "Register the schemas of an app's events. None can be changed later.",
    permission: "events:write",
    effect: "write",
    atomic: true,
    input: AppManifest,
    output: z.object({
      app: z.string(),
      schemas: z.array(
        z.object({
          type: z.string(),
          version: z.int(),
          outcome: z.enum(["registered", "unchanged"]),
        }),
      ),
    }),
    run: ({ history, caller }, manifest) => registerManifest(history, caller, manifest),
  }),

  appsList: defineHistoryOperation({
    name: "apps_list",
    summary: "List the schemas that apps have registered, and the built-in ones.",
    permission: "events:read",
    effect: "read",
    input: z.strictObject({ app: AppId.optional().describe("Only this app's.") }),
    output: z.object({
      schemas: z.array(
        EventTypeDefinition.extend({
          app: z.string().optional().describe("A built-in one has none."),
        }),
      ),
    }),
    async run({ history: { schemas, database } }, { app }) {
      const registered = await schemas.all(database);
      return {
        schemas: app ? registered.filter((one) => one.app === app) : [...registered, ...BUILT_IN],
      };
    },
  }),

  edgeRequest: defineHistoryOperation({
    name: "edge_request",
    summary:
      "Leave a request for an edge node to pick up. Its result is an event that this causes.",
    permission: "edge:request",
    effect: "write",
    input: z.strictObject({
      node: AppId.describe("The app that the node reports as."),
      action: Name.describe("What it is to do."),
      input: z.record(z.string(), z.unknown()).optional().describe("With what."),
      project: ProjectField,
    }),
    output: z.object({ id: z.string() }),
    run: ({ history, caller }, request) => addEdgeRequest(history, caller, request),
  }),

  edgeWaiting: defineHistoryOperation({
    name: "edge_waiting",
    summary: "List a node's requests of the last week that have no result, oldest first.",
    permission: "events:write",
    effect: "read",
    input: z.strictObject({
      node: AppId.optional().describe("By default the key's own app."),
      project: ProjectField,
    }),
    output: z.object({
      requests: z.array(
        z.object({
          id: z.string(),
          time: z.string(),
          action: z.string(),
          input: z.unknown().optional(),
        }),
      ),
    }),
    run: ({ history, caller }, input) => listWaitingRequests(history, caller, input),
  }),
};
