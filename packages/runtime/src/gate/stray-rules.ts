import type { ToolDescription } from "@keelson/core-contracts";
import { warn } from "@keelson/core-contracts";
import type { Policy } from "@keelson/safety";
import { findUnknownArguments } from "@keelson/safety";
import type { KeelsonConfig } from "../config/config.js";
import { runtimeFault } from "../faults.js";

/** A misspelt argument turns its rule off, and nothing else would show that. */
export const strayRulesFor = (policy: Policy, tool: ToolDescription) =>
  findUnknownArguments(policy, tool).map(
    (argument) =>
      `The policy has a rule for ${argument}, which is no argument of ${tool.name}, so it checks nothing.`,
  );

/** For a program's own tools. `tools_list` tells of every tool. */
export function warnOfStrayRules({ tools = [], policy: given, onError = warn }: KeelsonConfig) {
  for (const tool of tools) {
    const policy = typeof given === "function" ? given() : given;
    for (const message of policy ? strayRulesFor(policy, tool) : [])
      onError(runtimeFault("config_invalid", message));
  }
}
