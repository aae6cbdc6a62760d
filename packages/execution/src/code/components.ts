import { installedKind, type ShelfDeps, shelfOf } from "@keelson/artifact-store";
import type { Registry, Tool } from "@keelson/capabilities";
import { Component, createComponentTool } from "@keelson/capabilities";
import { FULL_GRANT } from "@keelson/core-contracts";
import { z } from "zod";

/** Nothing is stored without the number of its tests that passed. */
export const ComponentKind = installedKind(
  "component",
  Component.extend({ testsPassed: z.int().min(1) }),
);

/** Each registry's last load: its tools, by the digest of what they were made from. */
const loads = new WeakMap<Registry, Promise<Map<string, Tool>>>();

/** Makes a registry's components those that are installed now, by whichever process. */
export async function loadComponents(deps: ShelfDeps, registry: Registry): Promise<void> {
  const { artifacts, database } = deps;

  async function load(known?: Map<string, Tool>) {
    const tools = new Map<string, Tool>();
    for (const { id, version, digest, body } of await shelfOf(deps, ComponentKind).active()) {
      const isInstalled = async () =>
        (await artifacts.get(database, FULL_GRANT, id, version))?.status === "active";
      // Not by name and version, which start again once a component has been erased.
      tools.set(digest, known?.get(digest) ?? createComponentTool(body, version, isInstalled));
    }
    registry.setInstalled([...tools.values()]);
    return tools;
  }

  // In turn, or a slow load would put back what a later one had replaced.
  const loading = loads.get(registry)?.then(load, () => load()) ?? load();
  loads.set(registry, loading);
  await loading;
}
