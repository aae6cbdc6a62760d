import type { InstalledStoreDeps } from "@keelson/artifact-store";
import type { Registry, RegistryOptions, Tool } from "@keelson/capabilities";
import { openRegistry } from "@keelson/capabilities";
import { loadComponents } from "@keelson/execution";
import type { KeelsonConfig } from "../config/config.js";

/** The registries of one runtime. */
export interface StartedTools {
  readonly registry: Registry;
  /** Returns the tools for workflows. A host that serves other tools, or none, starts them here. */
  openForWorkflows(): Promise<Registry>;
  /** Returns the tools for workflows if they have been started, and otherwise `registry`. */
  findStarted(): Promise<Registry>;
  close(): Promise<unknown>;
}

/** `memoryTool` joins the tools of a configuration that sets `savesMemories`. */
export async function startTools(
  stores: InstalledStoreDeps,
  config: KeelsonConfig,
  memoryTool: Tool,
): Promise<StartedTools> {
  const open = (given: RegistryOptions & Pick<KeelsonConfig, "savesMemories">) =>
    openRegistry({
      ...given,
      tools: [...(given.tools ?? []), ...(given.savesMemories ? [memoryTool] : [])],
    });
  const registry = await open(config);
  let opening: Promise<Registry> | undefined;

  async function openSeparately() {
    const given = await config.workflowTools?.();
    return given ? open(given) : registry;
  }
  const findStarted = async () => (await opening?.catch(() => undefined)) ?? registry;

  return {
    registry,
    findStarted,
    async openForWorkflows() {
      opening ??= openSeparately().catch((error) => {
        opening = undefined;
        throw error;
      });
      const tools = await opening;
      await loadComponents(stores, tools);
      // A server that failed to start earlier gets another try.
      await Promise.all(
        tools.servers.flatMap((server) => (server.tools.length === 0 ? server.start() : [])),
      );
      return tools;
    },
    close: async () =>
      Promise.all([...new Set([registry, await findStarted()])].map((one) => one.close())),
  };
}
