import type { Catalogue, InputOf, OutputOf } from "@keelson/runtime";
import { counted, excerpt, table } from "../terminal/layout.js";
import { accountLines } from "./account-lines.js";
import { importLines, recallLines } from "./memory-lines.js";

/** All that the CLI adds to an operation. */
export interface Presentation<Output, Field = string> {
  readonly group: string;
  /** The field that is typed without a flag. */
  readonly operand?: Field;
  lines(output: Output): string[];
  /** Said on stderr, so that the lines can be piped. */
  aside?(output: Output): string;
  /** Whether the command should exit with 1, though it ran to its end. */
  failed?(output: Output): boolean;
}

const MEMORY = "Memory:";
const RUNS = "Runs:";
const STORE = "The store:";
export const CONNECT = "Connect an agent:";

/** The first words that several commands share. */
export const FAMILIES: Readonly<Record<string, string>> = {
  runs: "List runs, and show what happened in one.",
  tools: "List the configured tools, with the policy's verdict on each.",
  key: "Create, list and revoke keys.",
};

type Presentations = {
  readonly [Method in keyof Catalogue]: Presentation<OutputOf<Method>, keyof InputOf<Method>>;
};

export const PRESENTATIONS: Presentations = {
  capture: {
    group: MEMORY,
    operand: "text",
    lines: ({ id, duplicate }) => [`${duplicate ? "Already captured" : "Captured"} as ${id}.`],
  },
  remember: {
    group: MEMORY,
    operand: "text",
    lines: ({ id, duplicate }) => [`${duplicate ? "Already remembered" : "Remembered"} as ${id}.`],
  },
  recall: { group: MEMORY, operand: "query", lines: recallLines },
  import: { group: MEMORY, operand: "path", lines: importLines },

  run: {
    group: RUNS,
    operand: "task",
    lines: accountLines,
    failed: ({ status }) => status !== "completed",
  },
  runsShow: { group: RUNS, operand: "id", lines: accountLines },
  runsList: {
    group: RUNS,
    lines: ({ runs, cursor }) => [
      ...table(
        runs.map(({ id, time, model, ref, task = "" }) => [
          id,
          time,
          model ?? (ref ? `recorded: ${ref}` : "redacted"),
          excerpt(task, 50),
        ]),
      ),
      ...(runs.length === 0 ? ["This project has no runs."] : []),
      ...(cursor ? [`More with: --cursor ${cursor}`] : []),
    ],
  },
  toolsList: {
    group: RUNS,
    lines: ({ tools, findings }) => [
      ...table(
        tools.map(({ name, source, policy, description }) => [
          name,
          source,
          policy.verdict,
          excerpt(description, 60),
        ]),
      ),
      ...findings.map(({ severity, message }) => `${severity}: ${message}`),
      ...(tools.length + findings.length === 0
        ? ["There are no tools. Add mcpServers to config.yaml."]
        : []),
    ],
    failed: ({ findings }) => findings.some(({ severity }) => severity === "error"),
  },

  keyCreate: {
    group: CONNECT,
    operand: "name",
    lines: ({ key }) => [key],
    aside: ({ id }) => `This key is shown only once. Its id is ${id}.`,
  },
  keyList: {
    group: CONNECT,
    lines: ({ keys }) =>
      keys.length === 0
        ? ["There are no keys. Make one with: keelson key create NAME"]
        : table(
            keys.map(({ id, name, profile, grant: { projects }, revokedAt }) => [
              ...[id, name, profile],
              projects === "all" ? "all projects" : projects.join(", "),
              revokedAt ? "revoked" : "",
            ]),
          ),
  },
  keyRevoke: { group: CONNECT, operand: "id", lines: ({ id }) => [`Revoked ${id}.`] },

  status: {
    group: STORE,
    lines: ({ subsystems }) =>
      table(subsystems.map(({ name, state, detail }) => [name, state, detail])),
    failed: ({ ready, subsystems }) =>
      !ready || subsystems.some(({ state }) => state === "degraded"),
  },
  reindex: { group: STORE, lines: ({ entries }) => [`Indexed ${counted({ entries })}.`] },
  verify: {
    group: STORE,
    lines: ({ ok, checked, problems, problemCount }) => [
      ...problems.map(({ message }) => message),
      `Checked ${counted(checked)}: ${ok ? "every hash holds" : counted({ problems: problemCount })}.`,
    ],
    failed: ({ ok }) => !ok,
  },
  redact: {
    group: STORE,
    operand: "id",
    lines: ({ id, erased: { index: _, ...erased }, scrubbed }) => [
      `Redacted ${id}: ${counted(erased)}.`,
      ...(scrubbed
        ? []
        : ["Another process is reading, so the text stays in SQLite's log until it has finished."]),
    ],
  },
  export: {
    group: STORE,
    operand: "path",
    lines: ({ path, rows }) => [`Wrote ${counted({ rows })} to ${path}.`],
  },
};
