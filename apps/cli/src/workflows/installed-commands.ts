import { type CommandTable, GROUPS, type Method } from "../operations/presentation.js";
import { formatCounts, formatRow } from "../terminal/layout.js";
import {
  createListFormatter,
  formatInstalled,
  formatRemoved,
  formatVersions,
} from "./format-installed.js";

const group = GROUPS.work;
const formatListRow = (label: string, items: readonly string[] = []) =>
  items.length > 0 ? [formatRow(label, items.join(", "))] : [];

export const INSTALLED_COMMANDS: CommandTable<
  Extract<Method, `${"skill" | "component"}${string}`>
> = {
  skillInstall: [
    {
      group,
      operands: ["path"],
      lines: ({ installed }) =>
        installed.flatMap((one) => [
          formatInstalled(one),
          ...one.warnings.map((warning) => `  ${warning}`),
        ]),
    },
  ],
  skillList: [{ group, operands: ["query"], lines: createListFormatter("skill") }],
  skillShow: [
    {
      group,
      operands: ["name"],
      lines: (skill) => [
        formatRow("skill", `${skill.name}: ${skill.description}`),
        formatRow(
          "tools",
          skill.allowedTools
            ? `only ${skill.allowedTools.join(", ") || "none"}`
            : "whatever the run has",
        ),
        ...formatListRow("files", skill.files),
        ...["", skill.instructions, ""],
        ...formatVersions(skill),
      ],
    },
  ],
  skillRemove: [{ group, operands: ["name"], lines: formatRemoved }],

  componentInstall: [
    {
      group,
      operands: ["path"],
      lines: ({ passed, tests = 0, reason, output, ...one }) =>
        passed
          ? [`${formatCounts({ tests })} passed. ${formatInstalled(one)}`]
          : [...(output ? [output, ""] : []), `${one.name} was not installed. ${reason}`],
      hint: ({ name, changed }) =>
        changed ? `A run can call it once the policy lists ${name}.` : undefined,
      failed: ({ passed }) => !passed,
    },
  ],
  componentList: [{ group, lines: createListFormatter("component") }],
  componentShow: [
    {
      group,
      operands: ["name"],
      lines: (one) => [
        formatRow("component", `${one.name}: ${one.description}`),
        formatRow("input", JSON.stringify(one.input)),
        formatRow("limits", `${one.seconds} s, ${one.memoryMb} MB`),
        ...[
          formatListRow("reads", one.reads),
          formatListRow("writes", one.writes),
          formatListRow("variables", one.passEnv),
          formatListRow("files", one.files),
        ].flat(),
        formatRow("tests", `${one.testsPassed} passed`),
        ...formatVersions(one),
      ],
    },
  ],
  componentRemove: [{ group, operands: ["name"], lines: formatRemoved }],
};
