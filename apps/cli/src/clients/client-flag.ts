import { parse } from "@keelson/core-contracts";
import { type KeelsonConfig, resolveHome } from "@keelson/runtime";
import { z } from "zod";
import { loadAdoptedServers } from "./adopted-servers.js";
import { CLIENT_NAMES } from "./clients.js";

const Flag = z.object({ "--client": z.enum(CLIENT_NAMES) });

export const CLIENT_FLAG = {
  "--client <name>": "Go by the servers that install --proxy took over from this client.",
};

/**
 * Returns a config change that replaces the servers of `config.yaml` with those adopted from the
 * client that `--client` names.
 */
export const applyClientServers = (client: unknown) => (config: KeelsonConfig) =>
  client === undefined
    ? config
    : {
        ...config,
        mcpServers: loadAdoptedServers(
          resolveHome(process.env),
          parse(Flag, { "--client": client })["--client"],
          process.env,
        ),
      };
