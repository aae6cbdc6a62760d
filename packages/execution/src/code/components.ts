import { Component, componentTool, type Registry } from "@keelson/capabilities";
import { FULL_GRANT } from "@keelson/core-contracts";
import { z } from "zod";
import { installedKind, type ShelfDeps, shelfOf } from "../installed/shelf.js";

/** Nothing is stored without the number of its tests that passed. */
export const ComponentKind = installedKind(
  "component",
  Component.extend({ testsPassed: z.int().min(1) }),
);

/** Makes a registry's components those that are installed now, by whichever process. */
export async function loadComponents(deps: ShelfDeps, registry: Registry): Promise<void> {
  const { artifacts, database } = deps;
  const tools = (await shelfOf(deps, ComponentKind).active()).map(({ id, version, body }) => {
    const known = registry.tools.get(body.name);
    if (known?.source === `code:${version}`) return known;
    return componentTool(
      body,
      version,
      async () => (await artifacts.get(database, FULL_GRANT, id, version))?.status === "active",
    );
  });
  registry.setInstalled(tools);
}
