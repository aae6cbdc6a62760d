import { existsSync } from "node:fs";
import { join } from "node:path";
import { defaultProjectOf, OWNER } from "@keelson/core-contracts";
import { openHome, replaceFile } from "@keelson/runtime/internal";
import { CLIENT_NAMES, clientNamed } from "../clients/clients.js";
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

/** Makes whatever is missing of the home folder, and changes nothing that is there. */
export async function init() {
  const home = await openHome(process.env);
  const workplace = await withKeelson({ withTools: false, background: false }, async (keelson) =>
    keelson.host.findWorkplace("."),
  );
  const config = join(home, "config.yaml");
  if (!existsSync(config)) await replaceFile(config, CONFIG);
  return {
    home,
    config,
    project: defaultProjectOf({ ...OWNER, workplace }),
    clients: CLIENT_NAMES.filter((name) => existsSync(clientNamed(name).folder)),
  };
}

export function initLines({ home, project, clients }: Awaited<ReturnType<typeof init>>): string[] {
  return [
    `Keelson's home is ${home}. Here, the project is ${project}.`,
    "",
    clients.length > 0 ? "Connect the agents on this machine:" : "Connect your agent:",
    ...(clients.length > 0 ? clients : [CLIENT_NAMES.join("|")]).map(
      (name) => `  keelson install ${name}`,
    ),
    ...(clients.includes("claude-code")
      ? [
          "",
          "Bring in your past sessions:",
          `  keelson import ${join(clientNamed("claude-code").folder, "projects")}`,
        ]
      : []),
  ];
}
