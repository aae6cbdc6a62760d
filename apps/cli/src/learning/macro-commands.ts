import { coreFault } from "@keelson/core-contracts";
import { stringify } from "yaml";
import { GROUPS, type Method, type CommandTable } from "../operations/presentation.js";
import { print, printJson } from "../terminal/print.js";
import { ATTENDED, attendRun } from "../workflows/attend.js";
import { formatMacro, formatMacroSummary, formatMining, formatReplay } from "./format-macros.js";

const group = GROUPS.learning;

export const MACRO_COMMANDS: CommandTable<Extract<Method, `macro${string}`>> = {
  macroMine: [{ group, lines: formatMining }],
  macroList: [
    {
      group,
      lines: ({ macros }, project) =>
        macros.length > 0
          ? macros.flatMap((macro) => formatMacroSummary(macro))
          : [`Project ${project} has no macros. Look for some with: keelson macro mine`],
    },
  ],
  macroShow: [
    {
      group,
      operands: ["name"],
      lines: formatMacro,
      flags: { "--workflow": "Print it as a workflow, in YAML." },
      async execute({ invoke, input, options, show }) {
        const macro = await invoke("macroShow", input);
        if (!options.workflow || options.json) return show(macro);
        if (!macro.workflow)
          throw coreFault("invalid_input", `${macro.name} is demoted. ${macro.demotion?.detail}`);
        print([stringify(macro.workflow, { lineWidth: 0 }).trimEnd()]);
      },
    },
  ],
  macroReplay: [
    {
      group,
      operands: ["path"],
      lines: formatReplay,
      async execute({ invoke, input, options, show }) {
        const replayed = await invoke("macroReplay", input);
        if (options.json) for (const run of replayed.runs) printJson(run);
        else show(replayed);
      },
    },
  ],
  macroRun: [
    {
      group,
      ...ATTENDED,
      operands: ["name"],
      execute: async (session) =>
        session.show(await attendRun(session, await session.invoke("macroRun", session.input))),
    },
  ],
};
