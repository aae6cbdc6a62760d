import { openRegistry } from "@keelson/capabilities";
import type { KeelsonConfig } from "../config/config.js";
import { createGate } from "../gate/gate.js";
import { memoryTool } from "../gate/memory-tool.js";
import { workflowTools } from "../lifecycle/workflow-tools.js";
import type { Records } from "./records.js";
import type { Stores } from "./stores.js";
import type { Work } from "./work.js";

/** Starts the tools, and puts the checkpoint before them. */
export async function assembleTools(
  stores: Stores,
  config: KeelsonConfig,
  { memory, redact, entities, queue }: Records & Work,
) {
  const own = ({ savesMemories }: Pick<KeelsonConfig, "savesMemories">) =>
    savesMemories ? [memoryTool({ memory, redact })] : [];
  const registry = await openRegistry({
    ...config,
    tools: [...(config.tools ?? []), ...own(config)],
  });
  const guarded = createGate({
    ...stores,
    config,
    registry,
    memory: async () => memory,
    refresh: entities.refresh,
    onAnswered: queue.wake,
  });
  const { checkpoint } = guarded;
  return {
    ...guarded,
    registry,
    workflowTools: workflowTools({ stores, config, registry, checkpoint, own }),
  };
}

export type Tools = Awaited<ReturnType<typeof assembleTools>>;
