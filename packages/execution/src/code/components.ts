import {
  createInstalledStore,
  defineInstalledKind,
  type InstalledStoreDeps,
} from "@keelson/artifact-store";
import type { Registry, Tool } from "@keelson/capabilities";
import { Component, createComponentTool } from "@keelson/capabilities";
import { FULL_GRANT } from "@keelson/core-contracts";
import { z } from "zod";

/** The artifact kind of an installed component. One cannot be stored unless some of its tests passed. */
export const ComponentKind = defineInstalledKind(
  "component",
  Component.extend({ testsPassed: z.int().min(1) }),
);

/** The tools last loaded into each registry, by their component's digest. */
const loads = new WeakMap<Registry, Promise<Map<string, Tool>>>();

/** Replaces a registry's components with those that are installed now, by any process. */
export async function loadComponents(deps: InstalledStoreDeps, registry: Registry): Promise<void> {
  const { artifacts, database } = deps;

  async function load(known?: Map<string, Tool>) {
    const tools = new Map<string, Tool>();
    for (const { id, version, digest, body } of await createInstalledStore(
      deps,
      ComponentKind,
    ).listActive()) {
      const isInstalled = async () =>
        (await artifacts.get(database, FULL_GRANT, id, version))?.status === "active";
      // The key is the digest, because versions start again once a component has been erased.
      tools.set(digest, known?.get(digest) ?? createComponentTool(body, version, isInstalled));
    }
    registry.setInstalled([...tools.values()]);
    return tools;
  }

  // Loads run one at a time, or a slow load would put back what a later one had replaced.
  const loading = loads.get(registry)?.then(load, () => load()) ?? load();
  loads.set(registry, loading);
  await loading;
}
