import { stringify } from "yaml";
import { splitIdentifier } from "../provenance/words.js";
import type { Effect } from "./definition.js";

/** What `draftPolicy` needs to know about a tool. `arguments` are the arguments' names. */
export interface DraftedTool {
  readonly name: string;
  readonly description?: string;
  readonly arguments: readonly string[];
  /** The fields that its results have been seen to have. */
  readonly fields?: readonly string[];
  /** The tool runs on an MCP server, which may resolve relative paths from a folder of its own. */
  readonly isOnServer?: boolean;
}

/** The riskiest first, since get_or_delete deletes. */
const VERBS: readonly [Effect, string][] = [
  ["exec", "run exec execute eval shell bash terminal command script sql"],
  ["destructive", "delete remove drop destroy cancel revoke purge wipe reset clear kill truncate"],
  [
    "egress",
    "send post publish share forward reply upload invite transfer pay notify push fetch browse navigate webpage",
  ],
  [
    "write",
    "create write edit update set add append move rename save put patch insert replace book reserve schedule",
  ],
  ["read", "get list read search find query show view describe check lookup count stat grep glob"],
];
const DESTINATION =
  /^(to|b?cc|recipients?|(user_?)?emails?|participants|attendees|url|uri|host|webhook|iban|account|phone|channel)$/i;
const PATH = /path|^(dir|directory|folder|file)$/i;

const HEADING = `# A draft: each effect is a guess from the tool's name. Read every entry before you rely on it.
# Try a call with: keelson policy check TOOL '{"argument": "value"}'
version: 1

tools:`;

/** Drafts a policy file for these tools from their names, for a person to correct. */
export const draftPolicy = (tools: readonly DraftedTool[]) =>
  `${HEADING}\n${tools.map((tool) => `  ${draftEntry(tool).join("\n  ")}`).join("\n\n")}\n`;

/** A server chooses these names and descriptions, so they must not be able to leave their line. */
const toYamlComment = (text: string) =>
  `# ${text
    .replace(/[\s\p{C}]+/gu, " ")
    .trim()
    .slice(0, 110)}`;
const toYamlKey = (name: string) =>
  /^\w[\w-]*$/.test(name) ? stringify(name).trim() : JSON.stringify(name);

function draftEntry(tool: DraftedTool): string[] {
  const { name, description, arguments: all, fields = [], isOnServer } = tool;
  const names = all.filter((one) => /^[\w-]{1,200}$/.test(one));
  const words = splitIdentifier(name);
  const guess = VERBS.find(([, verbs]) =>
    verbs.split(" ").some((verb) => words.includes(verb)),
  )?.[0];
  const effect = guess === "read" && names.some((one) => /^ur[li]$/i.test(one)) ? "egress" : guess;

  const isSensitive = (one: string) =>
    DESTINATION.test(one) || (effect === "destructive" && /ids?$/i.test(one));
  const sensitive = effect === "read" ? [] : names.filter(isSensitive);
  const rules = names.flatMap((one) => {
    const isPath =
      PATH.test(one) ||
      (words.includes("file") && /^(source|destination)$/.test(one)) ||
      (name === "apply_patch" && one === "command");
    if (isPath)
      return `    ${toYamlKey(one)}: ${isOnServer ? '{ under: [.], matches: "/.*" } # Whole, since the server may start from another folder.' : "{ under: [.] }"}`;
    return effect === "exec" && /^(command|cmd)$/.test(one)
      ? `    ${toYamlKey(one)}: { shell: { allow: [ls, git status] } }`
      : [];
  });
  const mustAsk =
    !effect ||
    (effect === "destructive" && sensitive.length === 0) ||
    (effect === "exec" && !rules.join().includes("shell"));

  return [
    ...(description?.trim() ? [toYamlComment(description)] : []),
    `${toYamlKey(name.replace(/[*?{}[\]()\\|"$^+,!]/g, "\\$&"))}:`,
    `  effect: ${effect ?? "write # Its name does not tell."}`,
    ...(mustAsk ? ["  verdict: ask"] : []),
    ...(sensitive.length > 0 ? [`  sensitive: [${sensitive.map(toYamlKey).join(", ")}]`] : []),
    ...(rules.length > 0 ? ["  arguments:", ...rules] : []),
    ...(effect === "read"
      ? [
          `  ${toYamlComment(`trusted: [] # Fields that no outsider can write${fields.length > 0 ? `, of: ${fields.join(", ")}` : ""}`)}`,
        ]
      : []),
  ];
}
