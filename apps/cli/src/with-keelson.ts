import { createKeelson, type Keelson, type KeelsonConfig, loadConfig } from "@keelson/runtime";
import { Option } from "commander";
import { warn } from "./terminal/report.js";

interface Needs extends Pick<KeelsonConfig, "background" | "approve"> {
  readonly withTools: boolean;
  readonly policyFile?: string;
}

export const policyOption = () =>
  new Option("--policy <file>", "the policy, in place of policy.yaml in the home folder");

/** Opens the user's store for one command, and closes it however the command ends. */
export async function withKeelson<Result>(
  { withTools, policyFile, ...overrides }: Needs,
  use: (keelson: Keelson) => Promise<Result>,
): Promise<Result> {
  const config = await loadConfig({ env: process.env, withTools, policyFile });
  const keelson = await createKeelson({ ...config, ...overrides, onError: warn });
  try {
    return await use(keelson);
  } finally {
    await keelson.close();
  }
}

/** Says what would otherwise show only as a model that cannot use its tools. */
export async function warnOfUnusableTools(keelson: Keelson): Promise<void> {
  const { tools, findings } = await keelson.toolsList();
  for (const { severity, message } of findings) if (severity === "error") warn(message);
  if (tools.length > 0 && tools.every(({ policy }) => policy.verdict === "deny")) {
    warn("The policy allows none of the configured tools. See: keelson tools list");
  }
}
