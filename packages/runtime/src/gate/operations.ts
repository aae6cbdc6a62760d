import type { Registry, Tool } from "@keelson/capabilities";
import type { Holds } from "@keelson/checkpoint";
import { listWaitingHolds } from "@keelson/checkpoint";
import {
  coreFault,
  defineOperation,
  isPermitted,
  ProjectField,
  ProjectName,
  WaitingItem,
} from "@keelson/core-contracts";
import { loadComponents } from "@keelson/execution";
import type { Memory } from "@keelson/memory";
import { listWaitingMemories } from "@keelson/memory";
import type { PromotionDeps } from "@keelson/promotion";
import { listWaitingPromotions } from "@keelson/promotion";
import { listToolsSeen } from "@keelson/runs";
import { type DraftedTool, draftPolicy, PRESETS } from "@keelson/safety";
import { z } from "zod";
import type { Stores } from "../assembly/stores.js";

const operation = defineOperation<{
  stores: Stores;
  holds: Holds;
  memory: Memory;
  promotion: PromotionDeps;
  registry: Registry;
}>();
const MAX_LISTED = 100;

export const gateOperations = {
  inbox: operation({
    name: "inbox",
    summary:
      "List what waits for a person: held calls, withheld results, workflows' questions, memories and promotions.",
    permission: "control:status",
    effect: "read",
    input: z.strictObject({
      project: ProjectName.optional().describe("Only this project. By default, every one."),
    }),
    output: z.object({
      items: z
        .array(WaitingItem)
        .describe(`Oldest first, and at most ${MAX_LISTED} holds and as many memories.`),
    }),
    async run({ holds, memory, promotion, caller }, { project }) {
      const memories = isPermitted(caller, "memory:review")
        ? await listWaitingMemories(memory.readAs(caller), project, MAX_LISTED)
        : [];
      const items = [
        ...(await listWaitingHolds(holds, caller, project, MAX_LISTED)),
        ...memories,
        ...(await listWaitingPromotions(promotion, caller, project)),
      ];
      return { items: items.sort((a, b) => a.time.localeCompare(b.time)) };
    },
  }),

  policyInit: operation({
    name: "policy_init",
    summary:
      "Draft a commented policy, from a preset, the configured servers' tools or the journal.",
    permission: "store:manage",
    effect: "read",
    usesTools: true,
    input: z.strictObject({
      from: z
        .enum(["tools", "journal", "coding", "support"])
        .default("tools")
        .describe("What to start from."),
      project: ProjectField,
    }),
    output: z.object({ text: z.string() }),
    async run({ stores, registry, caller }, { from, project }) {
      if (from === "coding" || from === "support") return { text: PRESETS[from] };
      await loadComponents(stores, registry);
      const tools =
        from === "journal"
          ? await listToolsSeen(stores, caller, project)
          : [...registry.tools.values()].map(toDraftedTool);
      if (tools.length > 0) return { text: draftPolicy(tools) };
      const lack =
        from === "journal"
          ? `Project ${project} has no tool calls`
          : (registry.findings[0]?.message ?? "No server offers a tool");
      throw coreFault(
        "invalid_input",
        `${lack.replace(/\.$/, "")}. Add mcpServers to config.yaml, import runs and use --from journal, or use --from coding or support.`,
      );
    },
  }),
};

function toDraftedTool({ name, description, inputSchema, listing }: Tool): DraftedTool {
  const listProperties = (schema: unknown) =>
    Object.keys((schema as { properties?: object } | undefined)?.properties ?? {});
  return {
    name,
    description,
    isOnServer: listing !== undefined,
    arguments: listProperties(inputSchema),
    fields: listProperties(
      (listing?.definition as { outputSchema?: unknown } | undefined)?.outputSchema,
    ),
  };
}
