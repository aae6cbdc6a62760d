import { defineCommands, GROUPS } from "../operations/presentation.js";
import { formatNumber, formatTable } from "../terminal/layout.js";
import { formatUsage } from "./format-usage.js";

export const MODEL_COMMANDS = defineCommands(GROUPS.runs, {
  usage: {
    lines: ({ rows }) =>
      rows.length === 0 ? "No such request has gone to a model." : formatUsage(rows),
  },

  providersList: {
    group: GROUPS.connect,
    lines: ({ providers }) =>
      providers.length === 0
        ? "There are no providers. Add them to config.yaml."
        : providers.map(({ name, apis, local, models, error }) => [
            `${name}${local ? " (local)" : ""}: ${error ?? apis.join(", ")}`,
            formatTable(
              models.map(({ id, contextTokens, tools }) => [
                `  ${id}`,
                contextTokens ? `${formatNumber(contextTokens)} tokens` : "",
                tools === undefined ? "" : tools ? "tools" : "no tools",
              ]),
            ),
          ]),
    failed: ({ providers }) => providers.some(({ error }) => error),
  },

  providersFetch: {
    group: GROUPS.connect,
    lines: ({ models }) =>
      models.length === 0
        ? "No model in config.yaml has provider: in-process."
        : models.map((name) => `${name} is ready.`),
  },
});
