import { once } from "node:events";
import { coreFault } from "@keelson/core-contracts";
import type { Keelson, KeelsonConfig, Provider } from "@keelson/runtime";
import { defineInferredPolicy, definePolicy, type Policy } from "@keelson/safety";
import { type Command, Option } from "commander";
import { GROUPS } from "../operations/presentation.js";
import { printResult } from "../terminal/print.js";
import { warn } from "../terminal/report.js";
import { createPolicyOption, warnAboutUnusableTools, withKeelson } from "../with-keelson.js";

/** How long requests get to finish at shutdown. Kubernetes gives a process 30 seconds to stop. */
const DRAIN_MS = 20_000;

export const DEFAULT_PORT = 7411;

interface ServeFlags {
  readonly port: number;
  readonly host?: string;
  readonly allowHost?: string[];
  readonly policy?: string;
  readonly infer?: boolean;
  readonly upstream?: string;
  readonly upstreamKeyEnv?: string;
  readonly rate?: number;
  readonly logLevel: string;
}

export function addServe(program: Command, signal: AbortSignal): void {
  program
    .command("serve")
    .description("Serve the model proxy, the operations and MCP over HTTP, to callers with a key.")
    .helpGroup(GROUPS.connect)
    .option("--port <n>", "the port, or 0 for any free one", parsePort, DEFAULT_PORT)
    .option("--host <address>", "the address to listen on, in place of 127.0.0.1")
    .option("--allow-host <name...>", "the names by which clients reach it, beside localhost")
    .addOption(createPolicyOption())
    .option(
      "--infer",
      "infer the rule for each tool that the policy does not list. It needs no policy",
    )
    .option(
      "--upstream <url>",
      "the provider's base URL, such as http://127.0.0.1:11434/v1, in place of those in config.yaml",
    )
    .option("--upstream-key-env <name>", "the variable that holds its API key")
    .option(
      "--rate <n>",
      "the requests that one key may send in a minute (default: 60000)",
      createIntegerParser("--rate", 1, 1e9),
    )
    .addOption(
      new Option("--log-level <level>", "info logs each request")
        .choices(["debug", "info", "warn", "error"])
        .default("info"),
    )
    .action((flags: ServeFlags) => serve(program, flags, signal));
}

export async function serve(
  program: Command,
  flags: ServeFlags,
  stopping: AbortSignal,
  onListening?: (keelson: Keelson, url: string) => Promise<void>,
) {
  const upstream = parseUpstream(flags);
  const version = program.version() ?? "";
  const { createGateway, listen } = await import("@keelson/gateway");
  const telemetry = await (await import("./telemetry.js")).openTelemetry(flags.logLevel, version);
  const adjust = (config: KeelsonConfig) => ({
    ...config,
    ...(upstream && { providers: [upstream] }),
    ...(flags.infer && { policy: inferUnlisted(config.policy) }),
  });
  const needsSecrets = upstream ? (["webhook"] as const) : (["models", "webhook"] as const);
  const { onError } = telemetry.options;

  await withKeelson(
    { withTools: true, signal: stopping, policyFile: flags.policy, needsSecrets, adjust, onError },
    async (keelson) => {
      await warnAboutSetUp(keelson);
      const cutting = new AbortController();
      const gateway = createGateway(keelson, {
        version,
        stopping,
        cutOff: cutting.signal,
        ...telemetry.options,
        project: (await keelson.host.findWorkplace(process.cwd())).project,
        hosts: flags.allowHost ?? (flags.host === undefined ? undefined : []),
        requestsPerMinute: flags.rate,
      });
      const { url, close } = await listen(gateway, flags.port, {
        host: flags.host,
        ownsProcess: true,
      });

      if (onListening) await onListening(keelson, url);
      else
        printResult(
          program,
          { url },
          `Listening on ${url}. The routes are described at ${url}/openapi.json, and the console is at ${url}/console.`,
        );
      if (!stopping.aborted) await once(stopping, "abort");
      // A reply that is still streaming needs the store for its verdicts.
      setTimeout(() => cutting.abort(), DRAIN_MS).unref();
      await close(DRAIN_MS + 2000);
    },
  ).finally(telemetry.close);
}

/** Follows the policy file, if there is one, as though it said `unlisted: infer`. */
function inferUnlisted(given: KeelsonConfig["policy"]): () => Policy {
  let written: Policy | undefined;
  let policy = defineInferredPolicy();
  return () => {
    const current = typeof given === "function" ? given() : given;
    if (current && current !== written)
      [written, policy] = [current, definePolicy({ ...current.definition, unlisted: "infer" })];
    return policy;
  };
}

async function warnAboutSetUp(keelson: Keelson) {
  await warnAboutUnusableTools(keelson);
  const mode = await keelson.policyCheck().then(
    ({ mode }) => mode,
    () => undefined,
  );
  if (mode === "observe") warn("ONLY OBSERVING: verdicts are recorded, and no call is stopped.");
  if (!mode && keelson.host.providers.length > 0)
    warn(
      "There is no policy, so every tool call is removed from replies. Start with --infer, or see: keelson policy init",
    );
}

/**
 * Turns `--upstream` into one provider for every API. It never counts as local, since a local port
 * can forward anywhere.
 */
function parseUpstream({
  upstream: baseUrl,
  upstreamKeyEnv: variable,
}: ServeFlags): Provider | undefined {
  if (baseUrl === undefined && variable === undefined) return undefined;
  if (baseUrl === undefined)
    throw coreFault("invalid_input", "--upstream-key-env goes with --upstream.");
  if (!/^https?:\/\//.test(baseUrl) || !URL.canParse(baseUrl)) {
    throw coreFault("invalid_input", "--upstream must be a URL such as http://127.0.0.1:11434/v1.");
  }
  const apiKey = variable && process.env[variable]?.trim();
  // The message does not quote the value, because people paste the key itself here by mistake.
  if (variable !== undefined && !apiKey)
    throw coreFault("invalid_input", "--upstream-key-env must name a variable that is set.");
  return {
    name: "upstream",
    baseUrl,
    apiKey,
    apis: ["chat", "responses", "messages", "embeddings"],
  };
}

const createIntegerParser = (flag: string, min: number, max: number) => (text: string) => {
  if (/^\d{1,10}$/.test(text) && Number(text) >= min && Number(text) <= max) return Number(text);
  throw coreFault("invalid_input", `${flag} must be a whole number from ${min} to ${max}.`);
};

export const parsePort = createIntegerParser("--port", 0, 65_535);
