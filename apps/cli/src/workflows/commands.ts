import { coreFault } from "@keelson/core-contracts";
import { readWorkflow } from "@keelson/runtime/internal";
import { stringify } from "yaml";
import { type Commands, GROUPS, type Method } from "../operations/presentation.js";
import { print, printJson } from "../terminal/print.js";
import { ATTENDED, seeThrough } from "./attend.js";
import { installedLine, listLines, removedLines, versionLines } from "./installed-lines.js";
import { predictionLines } from "./workflow-lines.js";

const group = GROUPS.work;
const OPERAND = { workflow: "An installed one's name, NAME@VERSION, or a YAML file." };
const FROM_OPERAND = { workflow: undefined, definition: undefined };

/** A name has no slash, and no dot but in its version. */
const chosen = ([given = ""]: readonly string[]) =>
  /^[\w-]+(@[\d.]+)?$/.test(given) ? { workflow: given } : { definition: readWorkflow(given) };

export const WORKFLOW_COMMANDS: Commands<Extract<Method, `workflow${string}`>> = {
  workflowRun: [
    {
      group,
      ...ATTENDED,
      ownOperands: OPERAND,
      fixed: { ...ATTENDED.fixed, ...FROM_OPERAND },
      flags: { "--simulate": "Only predict its steps and verdicts." },
      async drive(session) {
        const { invoke, input, operands, options } = session;
        const { inputs, project } = input;
        if (options.simulate)
          return session.showAs(
            "workflowSimulate",
            await invoke("workflowSimulate", { ...chosen(operands), inputs, project }),
          );
        if (input.detach && options.policy)
          throw coreFault(
            "invalid_input",
            "--policy cannot go with --detach, since a worker judges by its own.",
          );
        const account = await invoke("workflowRun", { ...input, ...chosen(operands) });
        if (!input.detach) return session.show(await seeThrough(session, account));
        if (options.json) printJson(account);
        else print([`Queued ${account.id}, for keelson serve or mcp to run.`]);
      },
    },
  ],
  workflowSimulate: [
    {
      group,
      ownOperands: OPERAND,
      fixed: FROM_OPERAND,
      drive: async ({ invoke, input, operands, show }) =>
        show(await invoke("workflowSimulate", { ...input, ...chosen(operands) })),
      failed: ({ steps }) =>
        steps.some(
          ({ when, verdict, problem }) => !when && (problem ?? verdict?.verdict === "deny"),
        ),
      lines: ({ steps, isCut }) => [
        ...predictionLines(steps),
        ...(isCut ? ["There are more steps than these."] : []),
        "This is only a prediction. Nothing ran, and nothing is allowed by it.",
      ],
    },
  ],
  workflowResume: [
    {
      group,
      ...ATTENDED,
      operands: ["id"],
      drive: async (session) =>
        session.show(
          await seeThrough(session, await session.invoke("workflowResume", session.input)),
        ),
    },
  ],
  workflowInstall: [
    {
      group,
      ownOperands: { file: "A YAML or JSON file." },
      fixed: { definition: undefined },
      drive: async ({ invoke, input, operands: [file = ""], show }) =>
        show(await invoke("workflowInstall", { ...input, definition: readWorkflow(file) })),
      lines: (installed) => [installedLine(installed)],
    },
  ],
  workflowList: [{ group, lines: listLines("workflow") }],
  workflowShow: [
    {
      group,
      operands: ["name"],
      lines: (shown) => [
        stringify(shown.definition).trimEnd(),
        ...versionLines(shown).map((line) => `# ${line}`),
      ],
    },
  ],
  workflowRemove: [{ group, operands: ["name"], lines: removedLines }],
};
