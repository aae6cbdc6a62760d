import { buildTextSchema, coreFault, Id, requirePermission } from "@keelson/core-contracts";
import { z } from "zod";
import { buildContextPack, ContextPack, ContextRequest } from "../briefing/context-pack.js";
import { buildGlance, GlanceRequest } from "../briefing/glance.js";
import { buildProfile, Profile, ProfileRequest } from "../briefing/profile.js";
import { Brief, buildHandOver, ResumeRequest } from "../briefing/resume.js";
import { memoryFault } from "../faults.js";
import { WriteReceipt } from "../model/receipt.js";
import { ListRequest } from "../reading/list.js";
import { lockRecords, requireChangeableMemory } from "../reviewing/changeable.js";
import { retire } from "../reviewing/manage.js";
import { manageInScope } from "../scopes/change-scopes.js";
import { listScopedItems } from "../scopes/merge-scopes.js";
import { isTeamId } from "../scopes/scope.js";
import { remember } from "../writing/remember.js";
import { defineMemoryOperation, toRejectedReceipt } from "./operation.js";
import { ItemPage } from "./read-operations.js";

const reads = { permission: "memory:read", effect: "read" } as const;
const ACTIVE = { kind: "memory", status: "active" } as const;

export const briefOperations = {
  resume: defineMemoryOperation({
    name: "resume",
    tool: "resume",
    summary: "Get a hand-over before you start: the goal, decisions, open loops and what changed.",
    ...reads,
    input: ResumeRequest,
    output: Brief,
    async run({ memory, catchUp, caller, signal }, request) {
      await catchUp?.();
      return buildHandOver(memory.readAs(caller), request, { model: memory.model, signal });
    },
  }),

  context: defineMemoryOperation({
    name: "context",
    tool: "context_pack",
    summary: "Get what bears on a task, as quoted text within a budget of tokens.",
    ...reads,
    input: ContextRequest,
    output: ContextPack,
    run: ({ memory, caller }, need) => buildContextPack(memory.readAs(caller), need),
  }),

  glance: defineMemoryOperation({
    name: "glance",
    summary: "Get the few things that clearly bear on a prompt, or nothing.",
    ...reads,
    input: GlanceRequest,
    output: z.object({ text: z.string() }),
    run: async ({ memory, caller }, prompt) => ({
      text: await buildGlance(memory.readAs(caller), prompt),
    }),
  }),

  profile: defineMemoryOperation({
    name: "profile",
    summary: "Get the few things that hold now about an end user, with their dates.",
    ...reads,
    input: ProfileRequest,
    output: Profile,
    run: ({ memory, caller }, { project }) => buildProfile(memory.readAs(caller), project),
  }),

  decisions: defineMemoryOperation({
    name: "decisions",
    tool: "recent_decisions",
    summary: "List the decisions that stand, newest first, with their reasons.",
    ...reads,
    input: ListRequest.pick({ project: true, since: true, limit: true, cursor: true }),
    output: ItemPage,
    run: ({ memory, caller }, listing) =>
      listScopedItems(memory.readAs(caller), { ...listing, ...ACTIVE, type: "decision" }),
  }),

  loops: defineMemoryOperation({
    name: "loops",
    tool: "open_loops",
    summary: "List what remains to be done, or open or close one such loop.",
    permission: "memory:read",
    effect: "write",
    input: ListRequest.pick({ project: true, limit: true, cursor: true }).extend({
      create: buildTextSchema(10_000).optional().describe("Open a loop with this text."),
      close: Id.optional().describe("Close the loop with this id."),
      reason: buildTextSchema(1000).optional().describe("Why it is opened, or how it was closed."),
    }),
    output: ItemPage.extend(WriteReceipt.shape).partial(),
    async run({ memory, caller }, { create, close, reason, ...listing }) {
      if (create && close)
        throw coreFault("invalid_input", "create cannot go with close. Do one, then the other.");
      if (create) {
        requirePermission(caller, "memory:propose");
        const loop = {
          project: listing.project,
          type: "open_loop",
          text: create,
          rationale: reason,
        } as const;
        return memory.writeAs(caller, (to) => remember(to, loop));
      }
      if (!close)
        return listScopedItems(memory.readAs(caller), {
          ...listing,
          ...ACTIVE,
          type: "open_loop",
        });

      requirePermission(caller, "memory:write");
      await memory.writeAs(caller, async (to) => {
        if (isTeamId(close)) return manageInScope(to, { action: "expire", ids: [close] });
        await lockRecords(to, [close]);
        const loop = await requireChangeableMemory(to, close);
        if (loop.body.type !== "open_loop")
          throw memoryFault("change_refused", `${close} is not an open loop.`);
        await retire(to, loop, "expire", reason);
      });
      return { id: close, outcome: "committed" as const };
    },
    refused: toRejectedReceipt,
  }),
};
