import { PAGE_TOOL } from "@keelson/checkpoint";
import {
  createKeelson,
  type Keelson,
  type KeelsonConfig,
  type LoadOptions,
  loadConfig,
  operations,
} from "@keelson/runtime";
import { Option } from "commander";
import { warn } from "./terminal/report.js";

export interface CommandNeeds
  extends Pick<KeelsonConfig, "background" | "approve" | "onError" | "signal">,
    Pick<
      LoadOptions,
      "policyFile" | "needsPolicy" | "needsSecrets" | "mayResearch" | "servesOthers"
    > {
  readonly withTools: boolean;
  readonly adjust?: (config: KeelsonConfig) => KeelsonConfig;
}

export const createPolicyOption = () =>
  new Option("--policy <file>", "the policy, in place of policy.yaml in the home folder");

/** Opens the user's store for one command, and closes it however the command ends. */
export async function withKeelson<Result>(
  needs: CommandNeeds,
  use: (keelson: Keelson) => Promise<Result>,
): Promise<Result> {
  const {
    adjust = (config) => config,
    onError = warn,
    background,
    approve,
    signal,
    ...loading
  } = needs;
  const config = await loadConfig({ env: process.env, ...loading, onError });
  const keelson = await createKeelson({
    ...reserveOwnNames(adjust(config)),
    background,
    approve,
    signal,
    onError,
  });
  try {
    return await use(keelson);
  } finally {
    await keelson.close();
  }
}

/** Has every command name the servers' tools as the proxy must, so that one policy serves them all. */
function reserveOwnNames({ workflowTools, ...config }: KeelsonConfig): KeelsonConfig {
  const reservedNames = [PAGE_TOOL.name, ...operations.flatMap(({ tool }) => tool ?? [])];
  return {
    ...config,
    reservedNames,
    workflowTools: workflowTools && (async () => ({ ...(await workflowTools()), reservedNames })),
  };
}

/** Warns of broken or denied tools, which would otherwise show only as a model that cannot use them. */
export async function warnAboutUnusableTools(keelson: Keelson): Promise<void> {
  const { tools, findings } = await keelson.toolsList();
  for (const { severity, message } of findings) if (severity === "error") warn(message);
  if (tools.length > 0 && tools.every(({ policy }) => policy.verdict === "deny")) {
    warn(
      "The policy allows none of the configured tools. See: keelson tools list, and keelson policy init",
    );
  }
}
