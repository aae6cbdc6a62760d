import { coreFault } from "@keelson/core-contracts";
import { stringify } from "yaml";
import { defineCommands, GROUPS } from "../operations/presentation.js";
import { print, printJson } from "../terminal/print.js";
import { ATTENDED, invokeAndAttend } from "../workflows/attend.js";
import { formatMacro, formatMacroSummary, formatMining, formatReplay } from "./format-macros.js";

export const MACRO_COMMANDS = defineCommands(GROUPS.learning, {
  macroMine: { lines: formatMining },
  macroList: {
    lines: ({ macros }, project) =>
      macros.length > 0
        ? macros.map((macro) => formatMacroSummary(macro))
        : `Project ${project} has no macros. Look for some with: keelson macro mine`,
  },
  macroShow: {
    operands: ["name"],
    lines: formatMacro,
    flags: { "--workflow": "Print it as a workflow, in YAML." },
    async execute({ invoke, input, options, show }) {
      const macro = await invoke("macroShow", input);
      if (!options.workflow || options.json) return show(macro);
      if (!macro.workflow)
        throw coreFault("invalid_input", `${macro.name} is demoted. ${macro.demotion?.detail}`);
      print(stringify(macro.workflow, { lineWidth: 0 }).trimEnd());
    },
  },
  macroReplay: {
    operands: ["path"],
    lines: formatReplay,
    async execute({ invoke, input, options, show }) {
      const replayed = await invoke("macroReplay", input);
      if (options.json) for (const run of replayed.runs) printJson(run);
      else show(replayed);
    },
  },
  macroRun: { ...ATTENDED, operands: ["name"], execute: invokeAndAttend("macroRun") },
});
