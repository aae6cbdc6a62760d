import { existsSync } from "node:fs";
import { join } from "node:path";
import { createSurroundings } from "@keelson/checkpoint";
import { resolveDefaultProject } from "@keelson/core-contracts";
import { readPolicy } from "@keelson/runtime";
import { findRepository, resolvePolicyFile } from "@keelson/runtime/gate";
import type { AgentClient } from "../clients/client.js";
import type { ClientName } from "../clients/clients.js";
import { prepareInstall } from "../clients/install.js";
import { parseJsonSettings } from "../clients/json-settings.js";
import { readSettings } from "../clients/settings-files.js";
import { parseToml } from "../clients/toml-settings.js";
import { isPaused } from "../guard/pause.js";
import { formatTable, type Lines } from "../terminal/layout.js";
import { withKeelson } from "../with-keelson.js";
import { type ClientTools, probePolicy } from "./probe-policy.js";

/** What the checkpoint stops for one installed client, and what it does not. */
export interface Protection {
  readonly client: ClientName;
  readonly protected: string[];
  readonly unprotected: string[];
}

interface ClientFacts extends Pick<ClientTools, "write"> {
  /** What its hooks cannot see or change, whatever the policy. */
  readonly unseen: readonly string[];
  /** Says why the client skips the hooks that are installed, if it does. */
  explainSkipping?(client: AgentClient): Promise<string | undefined>;
}

const createWriter = (name: string, argument: string) => (path: string) => ({
  name,
  arguments: { [argument]: path },
});

/** A project's own settings, of which the first counts most, go before the user's. */
const createSwitchReader =
  (path: string[], off: boolean, ofProject: string[]) => async (client: AgentClient) => {
    const folders = [process.cwd(), findRepository(process.cwd())?.top ?? process.cwd()];
    const files = ofProject.flatMap((name) => folders.map((folder) => join(folder, name)));
    for (const file of [...files, client.hooks?.file ?? ""]) {
      const value = await readSwitch(file, path);
      if (value === off) return `${path.join(".")} in ${file} turns its hooks off.`;
      if (value === !off) break;
    }
    return undefined;
  };

/** A file that cannot be read sets nothing. */
const readSwitch = (file: string, path: string[]) =>
  readSettings(file)
    .then((text) => parseJsonSettings(file, text).get(path))
    .catch(() => undefined);

const FACTS: Partial<Record<ClientName, ClientFacts>> = {
  "claude-code": {
    write: createWriter("Write", "file_path"),
    unseen: ["A credential in the output of a call that failed reaches the model."],
    explainSkipping: createSwitchReader(["disableAllHooks"], true, [
      ".claude/settings.local.json",
      ".claude/settings.json",
    ]),
  },
  codex: {
    write: (path) => ({
      name: "apply_patch",
      arguments: { command: `*** Begin Patch\n*** Add File: ${path}\n+x\n*** End Patch` },
    }),
    unseen: ["Its hooks do not see what it types into a program that is already running."],
    async explainSkipping({ servers: { file } }) {
      const { hooks } = parseToml(file, await readSettings(file));
      const states = Object.entries<{ enabled?: boolean }>(Object(Object(hooks).state));
      return states.some(
        ([key, { enabled }]) => key.includes("hooks.json:pre_tool_use:") && enabled !== false,
      )
        ? undefined
        : "Its hooks are not trusted yet. Start it, type /hooks, and trust them.";
    },
  },
  gemini: {
    write: createWriter("write_file", "file_path"),
    unseen: ["It may skip its hooks in a folder that you have not trusted."],
    explainSkipping: createSwitchReader(["hooksConfig", "enabled"], false, [
      ".gemini/settings.json",
    ]),
  },
  cursor: {
    write: createWriter("Write", "file_path"),
    unseen: ["A credential in the output of a command reaches the model."],
  },
  vscode: {
    write: createWriter("create_file", "filePath"),
    unseen: ["A credential in any result reaches the model."],
  },
};

/** Tries the policy on an installed client's tools, as seen from this folder. Undefined if it is not installed. */
export async function describeProtection(
  home: string,
  name: ClientName,
): Promise<Protection | undefined> {
  const { client, launcher, changes, setUp } = prepareInstall(home, name);
  if (!existsSync(launcher.script)) return undefined;
  const [gate, facts] = [client.hooks?.gate, FACTS[name]];
  const file = resolvePolicyFile(process.env);
  const policy = existsSync(file) ? readPolicy(file) : undefined;
  const remedy = `Run: keelson install ${name}`;
  const protectNothing = (why: string) => ({
    client: name,
    protected: [],
    unprotected: [`No call is stopped. ${why}`],
  });

  if (!gate && !setUp.adopted)
    return protectNothing(
      `It has no hooks. To guard its MCP servers, run: keelson install ${name} --proxy`,
    );
  if (setUp.guard === "off") return protectNothing(`It has memory only. ${remedy} --guard`);
  if (setUp.guard === "observe") return protectNothing(`It is only observed. ${remedy} --guard`);
  if (policy?.definition.mode === "observe") return protectNothing(`${file} has mode: observe.`);
  if (gate && isPaused()) return protectNothing("The hooks are paused. Run: keelson guard resume");
  if ((await changes("install")).some((change) => change.file === client.hooks?.file))
    return {
      client: name,
      protected: [],
      unprotected: [`Some of its hooks are missing or old, so calls may pass unchecked. ${remedy}`],
    };
  const skipping = await facts?.explainSkipping?.(client);
  if (skipping) return protectNothing(skipping);
  if (!policy)
    return {
      client: name,
      protected: ["Every call is denied, since there is no policy."],
      unprotected: [],
    };

  const where = {
    ...createSurroundings("."),
    root: findRepository(process.cwd())?.top,
    projects: policy.definition.projects && [await findProject()],
  };
  const probes = probePolicy(
    policy,
    gate && facts && { shell: gate.shell, write: facts.write },
    where,
  );
  const describe = (outcome: "stopped" | "passed", verb: string) =>
    probes
      .filter((probe) => probe[outcome].length > 0)
      .map((probe) => `In ${probe.subject}, the policy ${verb} ${probe[outcome].join(", ")}.`);
  return {
    client: name,
    protected: describe("stopped", "stops"),
    unprotected: [
      ...describe("passed", "lets through"),
      ...(facts?.unseen ?? ["It has no hooks, so only the servers behind Keelson's are checked."]),
      "A file that you attach is not read, and what an allowed program does is not watched.",
    ],
  };
}

const findProject = () =>
  withKeelson({ withTools: false, background: false }, async ({ host }) =>
    resolveDefaultProject(await host.identifyOperator({ folder: "." })),
  );

export const formatProtection = (found: Protection): Lines => [
  "",
  found.client,
  formatTable([
    ...found.protected.map((detail) => ["  protected", detail]),
    ...found.unprotected.map((detail) => ["  NOT protected", detail]),
  ]),
];
