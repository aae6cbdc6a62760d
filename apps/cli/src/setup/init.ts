import { existsSync } from "node:fs";
import { join } from "node:path";
import { resolveDefaultProject } from "@keelson/core-contracts";
import { openHome, replaceFile } from "@keelson/runtime";
import { CLIENT_NAMES, type ClientName, getClient } from "../clients/clients.js";
import type { Lines } from "../terminal/layout.js";
import { withKeelson } from "../with-keelson.js";

const CONFIG = `# Memory needs nothing here. With a model, resume also summarises your last conversations.
#
# model:
#   baseUrl: http://127.0.0.1:11434/v1
#   name: qwen3
#   apiKeyEnv: OPENAI_API_KEY
#
# For recall by meaning, run: keelson embeddings on
`;

interface InitResult {
  readonly home: string;
  readonly config: string;
  readonly project: string;
  /** The clients that were found on this machine. */
  readonly clients: readonly ClientName[];
}

/** Creates whatever the home folder lacks, and changes nothing that exists. */
export async function initHome(): Promise<InitResult> {
  const home = await openHome(process.env);
  const caller = await withKeelson({ withTools: false, background: false }, (keelson) =>
    keelson.host.identifyOperator({ folder: "." }),
  );
  const config = join(home, "config.yaml");
  if (!existsSync(config)) await replaceFile(config, CONFIG);
  return {
    home,
    config,
    project: resolveDefaultProject(caller),
    clients: CLIENT_NAMES.filter((name) => existsSync(getClient(name).folder)),
  };
}

export function formatInit({ home, project, clients }: InitResult): Lines {
  return [
    `Keelson's home is ${home}. Here, the project is ${project}.`,
    "",
    clients.length > 0 ? "Connect the agents on this machine:" : "Connect your agent:",
    (clients.length > 0 ? clients : [CLIENT_NAMES.join("|")]).map(
      (name) => `  keelson install ${name}`,
    ),
    clients.includes("claude-code")
      ? [
          "",
          "Bring in your past sessions:",
          `  keelson import ${join(getClient("claude-code").folder, "projects")}`,
        ]
      : [],
  ];
}
