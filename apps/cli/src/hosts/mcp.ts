import { existsSync } from "node:fs";
import { PAGE_TOOL } from "@keelson/checkpoint";
import { coreFault } from "@keelson/core-contracts";
import type { KeelsonConfig } from "@keelson/runtime";
import { policyFileOf } from "@keelson/runtime/gate";
import { operations } from "@keelson/runtime/internal";
import { type Command, Option } from "commander";
import { serversOf } from "../clients/client-flag.js";
import { CLIENT_NAMES, type ClientName } from "../clients/clients.js";
import { givenKey } from "../given-key.js";
import { GROUPS } from "../operations/presentation.js";
import { warn } from "../terminal/report.js";
import { policyOption, warnOfUnusableTools, withKeelson } from "../with-keelson.js";

/** Codex gives a server ten seconds to start. */
const START_WAIT_MS = 7000;
/** The client has a timeout of its own, and cancels. */
const A_DAY_MS = 86_400_000;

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
    .addOption(policyOption())
    .action(
      async ({
        proxy = false,
        client,
        observe,
        policy,
      }: {
        proxy?: boolean;
        client?: ClientName;
        observe?: boolean;
        policy?: string;
      }) => {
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
          adjust: proxy ? proxying(client) : undefined,
        };

        await withKeelson(needs, async (keelson) => {
          if (proxy) await warnOfUnusableTools(keelson);
          if (
            proxy &&
            (observe || (await keelson.policyCheck().catch(() => undefined))?.mode === "observe")
          ) {
            warn("ONLY OBSERVING: verdicts are recorded, and no call is stopped.");
          }
          await serveStdio(keelson, {
            input: process.stdin,
            output: process.stdout,
            key: givenKey(),
            folder: process.env.CLAUDE_PROJECT_DIR || undefined,
            version: program.version() ?? "",
            pages: existsSync(policyFileOf(process.env, policy)),
            proxy: proxy ? { observes: observe, warn } : undefined,
            onError: warn,
            signal,
          });
        });
      },
    );
}

const proxying =
  (client: ClientName | undefined) =>
  (config: KeelsonConfig): KeelsonConfig => ({
    ...serversOf(client)(config),
    savesMemories: false,
    toolTimeoutMs: config.toolTimeoutMs ?? A_DAY_MS,
    proxying: {
      reserved: [PAGE_TOOL.name, ...operations.flatMap(({ tool }) => tool ?? [])],
      waitMs: START_WAIT_MS,
    },
  });
