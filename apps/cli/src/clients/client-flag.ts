import { parse } from "@keelson/core-contracts";
import type { KeelsonConfig } from "@keelson/runtime";
import { homeOf } from "@keelson/runtime/internal";
import { z } from "zod";
import { adoptedServers } from "./adopted-servers.js";
import { CLIENT_NAMES } from "./clients.js";

const Flag = z.object({ "--client": z.enum(CLIENT_NAMES) });

export const CLIENT_FLAG = {
  "--client <name>": "Go by the servers that install --proxy took over from this client.",
};

/** Puts a client's adopted servers in place of those in `config.yaml`. */
export const serversOf = (client: unknown) => (config: KeelsonConfig) =>
  client === undefined
    ? config
    : {
        ...config,
        mcpServers: adoptedServers(
          homeOf(process.env),
          parse(Flag, { "--client": client })["--client"],
          process.env,
        ),
      };
