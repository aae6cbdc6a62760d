import { coreFault } from "@keelson/core-contracts";
import { readWorkflow } from "@keelson/runtime";
import { stringify } from "yaml";
import { defineCommands, GROUPS } from "../operations/presentation.js";
import { print, printJson } from "../terminal/print.js";
import { ATTENDED, attendRun, invokeAndAttend } from "./attend.js";
import {
  createListFormatter,
  formatInstalled,
  formatRemoved,
  formatVersions,
} from "./format-installed.js";
import { formatPrediction } from "./format-workflow.js";

const OPERAND = { workflow: "An installed one's name, NAME@VERSION, or a YAML file." };
const FROM_OPERAND = { workflow: undefined, definition: undefined };

/**
 * Takes the operand for an installed workflow's name, such as `deploy` or `deploy@1.2`, or else for
 * a file. A name has no slash, and no dot except in its version.
 */
const resolveWorkflowOperand = ([given = ""]: readonly string[]) =>
  /^[\w-]+(@[\d.]+)?$/.test(given) ? { workflow: given } : { definition: readWorkflow(given) };

export const WORKFLOW_COMMANDS = defineCommands(GROUPS.work, {
  workflowRun: {
    ...ATTENDED,
    ownOperands: OPERAND,
    fixed: { ...ATTENDED.fixed, ...FROM_OPERAND },
    flags: { "--simulate": "Only predict its steps and verdicts." },
    async execute(session) {
      const { invoke, input, operands, options } = session;
      const { inputs, project } = input;
      if (options.simulate) {
        const asked = { ...resolveWorkflowOperand(operands), inputs, project };
        return session.showAs("workflowSimulate", await invoke("workflowSimulate", asked));
      }
      if (input.detach && options.policy)
        throw coreFault(
          "invalid_input",
          "--policy cannot go with --detach, since a worker judges by its own.",
        );
      const account = await invoke("workflowRun", {
        ...input,
        ...resolveWorkflowOperand(operands),
      });
      if (!input.detach) return session.show(await attendRun(session, account));
      if (options.json) printJson(account);
      else print(`Queued ${account.id}, for keelson serve or mcp to run.`);
    },
  },
  workflowSimulate: {
    ownOperands: OPERAND,
    fixed: FROM_OPERAND,
    execute: async ({ invoke, input, operands, show }) =>
      show(await invoke("workflowSimulate", { ...input, ...resolveWorkflowOperand(operands) })),
    failed: ({ steps }) =>
      steps.some(({ when, verdict, problem }) => !when && (problem ?? verdict?.verdict === "deny")),
    lines: ({ steps, isCut }) => [
      formatPrediction(steps),
      isCut ? "There are more steps than these." : [],
      "This is only a prediction. Nothing ran, and nothing is allowed by it.",
    ],
  },
  workflowResume: { ...ATTENDED, operands: ["id"], execute: invokeAndAttend("workflowResume") },
  workflowInstall: {
    ownOperands: { file: "A YAML or JSON file." },
    fixed: { definition: undefined },
    execute: async ({ invoke, input, operands: [file = ""], show }) =>
      show(await invoke("workflowInstall", { ...input, definition: readWorkflow(file) })),
    lines: formatInstalled,
  },
  workflowList: { lines: createListFormatter("workflow") },
  workflowShow: {
    operands: ["name"],
    lines: (shown) => [
      stringify(shown.definition).trimEnd(),
      formatVersions(shown).map((line) => `# ${line}`),
    ],
  },
  workflowRemove: { operands: ["name"], lines: formatRemoved },
});
