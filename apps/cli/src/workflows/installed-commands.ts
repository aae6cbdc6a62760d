import { defineCommands, GROUPS } from "../operations/presentation.js";
import { formatCounts, formatRow, formatRows } from "../terminal/layout.js";
import {
  createListFormatter,
  formatInstalled,
  formatRemoved,
  formatVersions,
} from "./format-installed.js";

export const INSTALLED_COMMANDS = defineCommands(GROUPS.work, {
  skillInstall: {
    operands: ["path"],
    lines: ({ installed }) =>
      installed.map((one) => [formatInstalled(one), one.warnings.map((warning) => `  ${warning}`)]),
  },
  skillList: { operands: ["query"], lines: createListFormatter("skill") },
  skillShow: {
    operands: ["name"],
    lines: (skill) => [
      formatRow("skill", `${skill.name}: ${skill.description}`),
      formatRow(
        "tools",
        skill.allowedTools
          ? `only ${skill.allowedTools.join(", ") || "none"}`
          : "whatever the run has",
      ),
      formatRows({ files: skill.files.join(", ") }),
      "",
      skill.instructions,
      "",
      formatVersions(skill),
    ],
  },
  skillRemove: { operands: ["name"], lines: formatRemoved },

  componentInstall: {
    operands: ["path"],
    lines: ({ passed, tests = 0, reason, output, ...one }) =>
      passed
        ? `${formatCounts({ tests })} passed. ${formatInstalled(one)}`
        : [output ? [output, ""] : [], `${one.name} was not installed. ${reason}`],
    hint: ({ name, changed }) =>
      changed ? `A run can call it once the policy lists ${name}.` : undefined,
    failed: ({ passed }) => !passed,
  },
  componentList: { lines: createListFormatter("component") },
  componentShow: {
    operands: ["name"],
    lines: (one) => [
      formatRows({
        component: `${one.name}: ${one.description}`,
        input: JSON.stringify(one.input),
        limits: `${one.seconds} s, ${one.memoryMb} MB`,
        reads: one.reads.join(", "),
        writes: one.writes.join(", "),
        variables: one.passEnv.join(", "),
        files: one.files.join(", "),
        tests: `${one.testsPassed} passed`,
      }),
      formatVersions(one),
    ],
  },
  componentRemove: { operands: ["name"], lines: formatRemoved },
});
