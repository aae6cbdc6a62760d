import type { Caller, Workplace } from "@keelson/core-contracts/internal";
import type { ClientName } from "../clients/clients.js";
import { readEnvKey } from "../read-env-key.js";
import type { Payload } from "./payload.js";

/** The client itself reports what its user typed, with no model in between. */
const CLIENT: Caller["speaksAs"] = { user: "user", system: "agent" };

interface Host {
  workplaceOf(folder: string): Workplace;
  authenticate(credential: { channel: string; key?: string }): Promise<Caller>;
}

export async function hookCaller(
  name: ClientName,
  { folder = process.cwd() }: Payload,
  host: Host,
) {
  const { CLAUDE_PROJECT_DIR: started } = process.env;
  // Claude Code's own folder follows each `cd`, and its MCP server's does not.
  const root = (name === "claude-code" && started) || folder;
  const workplace = host.workplaceOf(root);
  const excluded = workplace.excluded || (root !== folder && host.workplaceOf(folder).excluded);
  const key = readEnvKey() || undefined;
  const caller: Caller = {
    ...(await host.authenticate({ channel: "cli", key })),
    ...(!key && { speaksAs: CLIENT }),
    workplace: { ...workplace, excluded },
  };
  return { caller, folder, root };
}
