import { stringify } from "yaml";
import { inferRule, splitToolName, type ToolHints } from "../inferring/infer-rule.js";
import { isPathName } from "../inferring/value-shapes.js";

/** An argument whose values recorded runs took from lookups. */
export interface DraftedBinding {
  readonly argument: string;
  /** The lookups, and the field of each that had the value. */
  readonly from: readonly { readonly tool: string; readonly selector: string }[];
  /** How many runs gave the argument, and in how many of them every value came from there. */
  readonly runs: number;
  readonly agreeing: number;
}

/** What `draftPolicy` needs to know about a tool. `arguments` are the arguments' names. */
export interface DraftedTool extends Pick<ToolHints, "annotations"> {
  readonly name: string;
  readonly description?: string;
  readonly arguments: readonly string[];
  readonly bindings?: readonly DraftedBinding[];
  /** The tool runs on an MCP server, which may resolve relative paths from a folder of its own. */
  readonly isOnServer?: boolean;
}

const HEADING = `# A draft. Each effect is inferred from the tool's name, so read every entry before you rely on it.
# With infer: true, what you write in an entry adds to the inferred rule.
# Try a call with: keelson policy explain TOOL '{"argument": "value"}'
version: 1
unlisted: infer

tools:`;

/** Drafts a policy file for these tools, which adds to what is inferred, for a person to correct. */
export function draftPolicy(tools: readonly DraftedTool[]): string {
  const sources = tools.flatMap(({ bindings = [] }) => bindings.flatMap(({ from }) => from));
  const entries = tools.map((tool) => {
    const trusted = sources.flatMap((one) => (one.tool === tool.name ? one.selector : []));
    return `  ${draftEntry(tool, [...new Set(trusted)]).join("\n  ")}`;
  });
  return `${HEADING}\n${entries.join("\n")}\n`;
}

/** A server chooses these names and descriptions, so they must not be able to leave their line. */
const toYamlComment = (text: string) =>
  `# ${text
    .replace(/[\s\p{C}]+/gu, " ")
    .trim()
    .slice(0, 110)}`;
const toYamlName = (name: string) =>
  /^\w[\w.-]*$/.test(name) ? stringify(name).trim() : JSON.stringify(name);
const toYamlList = (names: readonly string[]) => `[${names.map(toYamlName).join(", ")}]`;

function draftEntry(tool: DraftedTool, trusted: readonly string[]): string[] {
  const { name, description, annotations, bindings = [] } = tool;
  const properties = Object.fromEntries(tool.arguments.map((one) => [one, {}]));
  const { effect } = inferRule(name, [], { inputSchema: { properties }, annotations });
  const rules = [...draftPathRules(tool), ...bindings.map(draftBinding)];
  const details = [
    ...(trusted.length > 0
      ? [`  trusted: ${toYamlList(trusted)} # Only if your system assigns these ids.`]
      : []),
    ...(rules.length > 0 ? ["  arguments:", ...rules.map((rule) => `    ${rule}`)] : []),
  ];
  const key = toYamlName(name.replace(/[*?{}[\]()\\|"$^+,!]/g, "\\$&"));
  return [
    ...(description?.trim() ? [toYamlComment(description)] : []),
    ...(details.length > 0
      ? [`${key}:`, `  effect: ${effect}`, "  infer: true", ...details]
      : [`${key}: { effect: ${effect}, infer: true }`]),
  ];
}

/** Inference cannot tell whose disk a server's paths are on. A repository's files are on none. */
function draftPathRules({ name, arguments: names, isOnServer }: DraftedTool): string[] {
  if (!isOnServer || names.some((one) => /^repo/i.test(one))) return [];
  const movesFiles = splitToolName(name).includes("file");
  return names
    .filter((one) => /^[\w-]{1,200}$/.test(one))
    .filter((one) => isPathName(one) || (movesFiles && /^(?:source|destination)$/.test(one)))
    .map(
      (one) =>
        `${toYamlName(one)}: { under: [.], matches: "/.*" } # Whole, since the server may start from another folder.`,
    );
}

function draftBinding({ argument, from, runs, agreeing }: DraftedBinding): string {
  // A source covers all that is trusted below it, and takes no *.
  const sources = from.map(({ tool, selector }) => `${tool}.${selector}`.replace(/\.\*.*/, ""));
  return `${toYamlName(argument)}: { from: ${toYamlList(sources)} } # In ${agreeing} of ${runs} runs.`;
}
