import { openRegistry, type Registry, type Tool } from "@keelson/capabilities";
import { type Checkpoint, createCheckpoint } from "@keelson/checkpoint/internal";
import { loadComponents, type Tools } from "@keelson/execution/internal";
import type { KeelsonConfig } from "../config/config.js";

interface Deps {
  readonly stores: Parameters<typeof loadComponents>[0];
  readonly config: Pick<KeelsonConfig, "workflowTools">;
  readonly registry: Registry;
  readonly checkpoint: Checkpoint;
  /** Keelson's own tools, for a configuration. */
  own(config: Pick<KeelsonConfig, "savesMemories">): Tool[];
}

/** The tools that workflows call. A host that serves others, or none, starts them when the first run needs them. */
export function workflowTools({ stores, config, registry, checkpoint, own }: Deps) {
  let opening: Promise<Tools> | undefined;
  async function open(): Promise<Tools> {
    const given = await config.workflowTools?.();
    if (!given) return { registry, checkpoint };
    const apart = await openRegistry({ ...given, tools: [...(given.tools ?? []), ...own(given)] });
    return {
      registry: apart,
      checkpoint: createCheckpoint({ ...checkpoint.deps, registry: apart }),
    };
  }

  return {
    async get(): Promise<Tools> {
      opening ??= open().catch((error) => {
        opening = undefined;
        throw error;
      });
      const tools = await opening;
      await loadComponents(stores, tools.registry);
      // One that would not start earlier may by now.
      await Promise.all(
        tools.registry.servers.flatMap((server) =>
          server.tools.length === 0 ? server.start() : [],
        ),
      );
      return tools;
    },
    /** Without starting any. */
    started: async (): Promise<Registry> =>
      (await opening?.catch(() => undefined))?.registry ?? registry,
    async close(): Promise<void> {
      const tools = await opening?.catch(() => undefined);
      if (tools?.registry !== registry) await tools?.registry.close();
    },
  };
}
