import {
  createInstalledStore,
  INSTALL_ACCESS,
  type InstalledStoreDeps,
  InstalledSummary,
  InstallResult,
  summariseInstalled,
  VersionedName,
} from "@keelson/artifact-store";
import type { Registry } from "@keelson/capabilities";
import { readComponent, testComponent } from "@keelson/capabilities";
import { coreFault, defineOperation, Name, Path } from "@keelson/core-contracts";
import { requireNoCredential } from "@keelson/safety";
import { z } from "zod";
import { ComponentKind, loadComponents } from "./components.js";

const operation = defineOperation<InstalledStoreDeps & { registry: Registry }>();

/** The operations that install, list, show and remove components. */
export const componentOperations = {
  componentInstall: operation({
    name: "component_install",
    summary: "Run a component's tests and, if they pass, make it a tool.",
    ...INSTALL_ACCESS,
    local: true,
    // To know which names are taken.
    usesTools: true,
    input: z.strictObject({ path: Path.describe("A folder with a component.yaml.") }),
    output: InstallResult.partial().extend({
      name: z.string(),
      passed: z.boolean().describe("If not, nothing was installed, and an earlier version stays."),
      tests: z.int().optional(),
      reason: z.string().optional(),
      output: z.string().optional(),
    }),
    async run(deps, { path }) {
      const { database, caller, signal, registry } = deps;
      const component = await readComponent(path);
      const { name } = component;
      const source = registry.tools.get(name)?.source;
      if (name.startsWith("keelson_") || (source && !source.startsWith("code:")))
        throw coreFault(
          "invalid_input",
          `The name ${name} is taken by another tool. Rename the component.`,
        );
      await requireNoCredential(path, component);

      const tested = await testComponent(component, signal);
      if (!tested.passed) return { name, ...tested };
      const { installed, changed } = await database.transaction((tx) =>
        createInstalledStore(deps, ComponentKind).put(tx, caller, {
          ...component,
          testsPassed: tested.tests,
        }),
      );
      await loadComponents(deps, registry);
      return { ...summariseInstalled(installed), changed, ...tested };
    },
  }),

  componentList: operation({
    name: "component_list",
    summary: "List the installed components.",
    permission: "store:manage",
    effect: "read",
    input: z.strictObject({}),
    output: z.object({ installed: z.array(InstalledSummary) }),
    run: async (deps) => ({
      installed: (await createInstalledStore(deps, ComponentKind).listActive()).map(
        summariseInstalled,
      ),
    }),
  }),

  componentShow: operation({
    name: "component_show",
    summary: "Show a component's arguments, limits, files and versions.",
    permission: "store:manage",
    effect: "read",
    input: z.strictObject({ name: VersionedName }),
    output: InstalledSummary.extend({
      input: z.record(z.string(), z.unknown()),
      seconds: z.number(),
      memoryMb: z.int(),
      testsPassed: z.int(),
      reads: z.array(z.string()),
      writes: z.array(z.string()),
      passEnv: z.array(z.string()),
      main: z.string(),
      idempotent: z.boolean(),
      files: z.array(z.string()),
      versions: z.array(InstalledSummary),
    }),
    async run(deps, { name }) {
      const store = createInstalledStore(deps, ComponentKind);
      const found = await store.find(name);
      const versions = (await store.listVersions(found)).map(summariseInstalled);
      return {
        ...found.body,
        ...summariseInstalled(found),
        files: found.body.files.map(({ path }) => path),
        versions,
      };
    },
  }),

  componentRemove: operation({
    name: "component_remove",
    summary: "Take a component out of the tools, in every process.",
    ...INSTALL_ACCESS,
    input: z.strictObject({ name: Name.describe("Its name.") }),
    output: InstalledSummary,
    async run(deps, { name }) {
      const removed = await deps.database.transaction((tx) =>
        createInstalledStore(deps, ComponentKind).remove(tx, deps.caller, name),
      );
      await loadComponents(deps, deps.registry);
      return summariseInstalled(removed);
    },
  }),
};
