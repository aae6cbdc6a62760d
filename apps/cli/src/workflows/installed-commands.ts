import { type Commands, GROUPS, type Method } from "../operations/presentation.js";
import { counted, row } from "../terminal/layout.js";
import { installedLine, listLines, removedLines, versionLines } from "./installed-lines.js";

const group = GROUPS.work;
const listed = (label: string, items: readonly string[] = []) =>
  items.length > 0 ? [row(label, items.join(", "))] : [];

export const INSTALLED_COMMANDS: Commands<Extract<Method, `${"skill" | "component"}${string}`>> = {
  skillInstall: [
    {
      group,
      operands: ["path"],
      lines: ({ installed }) =>
        installed.flatMap((one) => [
          installedLine(one),
          ...one.warnings.map((warning) => `  ${warning}`),
        ]),
    },
  ],
  skillList: [{ group, operands: ["query"], lines: listLines("skill") }],
  skillShow: [
    {
      group,
      operands: ["name"],
      lines: (skill) => [
        row("skill", `${skill.name}: ${skill.description}`),
        row(
          "tools",
          skill.allowedTools
            ? `only ${skill.allowedTools.join(", ") || "none"}`
            : "whatever the run has",
        ),
        ...listed("files", skill.files),
        ...["", skill.instructions, ""],
        ...versionLines(skill),
      ],
    },
  ],
  skillRemove: [{ group, operands: ["name"], lines: removedLines }],

  componentInstall: [
    {
      group,
      operands: ["path"],
      lines: ({ passed, tests = 0, reason, output, ...one }) =>
        passed
          ? [`${counted({ tests })} passed. ${installedLine(one)}`]
          : [...(output ? [output, ""] : []), `${one.name} was not installed. ${reason}`],
      aside: ({ name, changed }) =>
        changed ? `A run can call it once the policy lists ${name}.` : undefined,
      failed: ({ passed }) => !passed,
    },
  ],
  componentList: [{ group, lines: listLines("component") }],
  componentShow: [
    {
      group,
      operands: ["name"],
      lines: (one) => [
        row("component", `${one.name}: ${one.description}`),
        row("input", JSON.stringify(one.input)),
        row("limits", `${one.seconds} s, ${one.memoryMb} MB`),
        ...[
          listed("reads", one.reads),
          listed("writes", one.writes),
          listed("variables", one.passEnv),
          listed("files", one.files),
        ].flat(),
        row("tests", `${one.testsPassed} passed`),
        ...versionLines(one),
      ],
    },
  ],
  componentRemove: [{ group, operands: ["name"], lines: removedLines }],
};
