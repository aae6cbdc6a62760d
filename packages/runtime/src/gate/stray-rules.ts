import type { ToolDescription } from "@keelson/core-contracts";
import { warn } from "@keelson/core-contracts";
import type { Policy } from "@keelson/safety";
import { findUnknownArguments } from "@keelson/safety";
import type { KeelsonConfig } from "../config/config.js";
import { runtimeFault } from "../faults.js";

/** A misspelt argument turns its rule off, and nothing else would show that. */
export const describeStrayRules = (policy: Policy, tool: ToolDescription) =>
  findUnknownArguments(policy, tool).map(
    (argument) =>
      `The policy has a rule for ${argument}, which is no argument of ${tool.name}, so it checks nothing.`,
  );

/** Checks the rules for a program's own tools at start-up. `tools_list` checks those for every tool. */
export function reportStrayRules({ tools = [], policy: given, onError = warn }: KeelsonConfig) {
  for (const tool of tools) {
    const policy = typeof given === "function" ? given() : given;
    for (const message of policy ? describeStrayRules(policy, tool) : [])
      onError(runtimeFault("config_invalid", message));
  }
}
