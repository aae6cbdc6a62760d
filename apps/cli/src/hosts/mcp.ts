import { existsSync } from "node:fs";
import { coreFault } from "@keelson/core-contracts";
import type { KeelsonConfig } from "@keelson/runtime";
import { resolveHome, resolvePolicyFile } from "@keelson/runtime/gate";
import { type Command, Option } from "commander";
import { applyClientServers } from "../clients/client-flag.js";
import { CLIENT_NAMES, type ClientName } from "../clients/clients.js";
import { getBuildId } from "../loading/build-id.js";
import { GROUPS } from "../operations/presentation.js";
import { readEnvKey } from "../read-env-key.js";
import { warn } from "../terminal/report.js";
import { createPolicyOption, warnAboutUnusableTools, withKeelson } from "../with-keelson.js";

/** Codex gives a server ten seconds to start. */
const START_WAIT_MS = 7000;
/** In effect no timeout for a proxied call, since the client has its own and cancels the call. */
const A_DAY_MS = 86_400_000;

interface McpFlags {
  readonly proxy?: boolean;
  readonly client?: ClientName;
  readonly observe?: boolean;
  readonly policy?: string;
}

export function addMcp(program: Command, signal: AbortSignal): void {
  program
    .command("mcp")
    .description(
      "Serve memory to an MCP client on stdio, as the holder of KEELSON_KEY if it is set.",
    )
    .helpGroup(GROUPS.connect)
    .option("--proxy", "Also front the servers in config.yaml, through the checkpoint.")
    .addOption(
      new Option(
        "--client <name>",
        "With --proxy: front those that install adopted from this client instead.",
      ).choices(CLIENT_NAMES),
    )
    .option("--observe", "With --proxy: record verdicts, and stop nothing.")
    .addOption(createPolicyOption())
    .action(async ({ proxy = false, client, observe, policy }: McpFlags) => {
      if (!proxy && (client || observe))
        throw coreFault("invalid_input", "--client and --observe go with --proxy.");
      const { serveStdio } = await import("@keelson/mcp");
      const needs = {
        withTools: proxy && !client,
        needsPolicy: proxy,
        mayResearch: !proxy,
        servesOthers: proxy,
        policyFile: policy,
        signal,
        adjust: proxy ? configureProxy(client) : undefined,
      };

      await withKeelson(needs, async (keelson) => {
        if (proxy) await warnAboutUnusableTools(keelson);
        if (
          proxy &&
          (observe || (await keelson.policyCheck().catch(() => undefined))?.mode === "observe")
        ) {
          warn("ONLY OBSERVING: verdicts are recorded, and no call is stopped.");
        }
        const { serveHooks } = await import("../hooks/serving/serve-hooks.js");
        const stopServingHooks = await serveHooks({
          home: resolveHome(process.env),
          build: getBuildId(),
          onError: warn,
        });
        await serveStdio(keelson, {
          input: process.stdin,
          output: process.stdout,
          key: readEnvKey(),
          folder: process.env.CLAUDE_PROJECT_DIR || undefined,
          version: program.version() ?? "",
          pages: existsSync(resolvePolicyFile(process.env, policy)),
          proxy: proxy ? { observes: observe, warn } : undefined,
          onError: warn,
          signal,
        }).finally(stopServingHooks);
      });
    });
}

const configureProxy =
  (client: ClientName | undefined) =>
  (config: KeelsonConfig): KeelsonConfig => ({
    ...applyClientServers(client)(config),
    savesMemories: false,
    toolTimeoutMs: config.toolTimeoutMs ?? A_DAY_MS,
    startWaitMs: START_WAIT_MS,
  });
