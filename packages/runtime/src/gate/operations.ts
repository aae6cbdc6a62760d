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
import {
  type DraftedTool,
  draftPolicy,
  PRESETS,
  SHORT_CODING_POLICY,
  type Surroundings,
} from "@keelson/safety";
import { z } from "zod";
import type { Stores } from "../assembly/stores.js";
import { draftFromJournal } from "./draft-from-journal.js";

const operation = defineOperation<{
  stores: Stores;
  holds: Holds;
  memory: Memory;
  promotion: PromotionDeps;
  registry: Registry;
  surroundings(): Surroundings;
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
    output: z.object({
      text: z.string(),
      replayed: z
        .object({ runs: z.int(), held: z.int() })
        .optional()
        .describe(
          "From the journal: the runs that were read, and in how many it would stop a call.",
        ),
    }),
    async run({ stores, registry, surroundings, caller, signal }, { from, project }) {
      if (from === "coding") return { text: SHORT_CODING_POLICY };
      // Its tools' names are examples, so it is there to be edited.
      if (from === "support") return { text: PRESETS.support };
      const drafted =
        from === "journal"
          ? await draftFromJournal(stores, { caller, project, signal }, surroundings())
          : await draftFromTools(stores, registry);
      if (drafted) return drafted;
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

async function draftFromTools(stores: Stores, registry: Registry) {
  await loadComponents(stores, registry);
  const tools = [...registry.tools.values()].map(toDraftedTool);
  return tools.length > 0 ? { text: draftPolicy(tools) } : undefined;
}

function toDraftedTool({ name, description, inputSchema, listing }: Tool): DraftedTool {
  return {
    name,
    description,
    isOnServer: listing !== undefined,
    arguments: Object.keys(inputSchema.properties ?? {}),
    annotations: (listing?.definition as Pick<DraftedTool, "annotations"> | undefined)?.annotations,
  };
}
