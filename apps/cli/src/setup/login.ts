import { signIn } from "@keelson/capabilities";
import { coreFault } from "@keelson/core-contracts";
import { loadConfig, openHome } from "@keelson/runtime";
import { loadAdoptedServers } from "../clients/adopted-servers.js";
import { CLIENT_NAMES } from "../clients/clients.js";

/** Signs in to a server of `config.yaml`, or one adopted from a client. False if it asks for no sign-in. */
export async function login(name: string, signal: AbortSignal): Promise<boolean> {
  const home = await openHome(process.env);
  const { mcpServers = {} } = await loadConfig({ env: process.env, needsPolicy: false });
  const all = [
    mcpServers,
    ...CLIENT_NAMES.map((client) => loadAdoptedServers(home, client, process.env)),
  ].flatMap((some) => Object.entries(some));
  const remote = all.flatMap(([one, server]) =>
    "url" in server && server.oauth
      ? { name: one, server: { ...server, oauth: server.oauth } }
      : [],
  );
  const { server } = remote.find((one) => one.name === name) ?? {};
  if (!server) {
    const known = [...new Set(remote.map((one) => one.name))].join(", ") || "none";
    throw coreFault(
      "invalid_input",
      `No server with a url is called ${name}. Those that have one: ${known}.`,
    );
  }
  return signIn(server, {
    signal,
    visit: (url) => process.stderr.write(`Open this page to sign in:\n${url}\n`),
  });
}
