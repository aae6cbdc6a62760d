import { coreFault } from "@keelson/core-contracts";
import { stringify } from "yaml";
import { type Commands, GROUPS, type Method } from "../operations/presentation.js";
import { print, printJson } from "../terminal/print.js";
import { ATTENDED, seeThrough } from "../workflows/attend.js";
import { macroLines, minedLines, replayLines, summaryLines } from "./macro-lines.js";

const group = GROUPS.learning;

export const MACRO_COMMANDS: Commands<Extract<Method, `macro${string}`>> = {
  macroMine: [{ group, lines: minedLines }],
  macroList: [
    {
      group,
      lines: ({ macros }, project) =>
        macros.length > 0
          ? macros.flatMap((macro) => summaryLines(macro))
          : [`Project ${project} has no macros. Look for some with: keelson macro mine`],
    },
  ],
  macroShow: [
    {
      group,
      operands: ["name"],
      lines: macroLines,
      flags: { "--workflow": "Print it as a workflow, in YAML." },
      async drive({ invoke, input, options, show }) {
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
      lines: replayLines,
      async drive({ invoke, input, options, show }) {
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
      drive: async (session) =>
        session.show(await seeThrough(session, await session.invoke("macroRun", session.input))),
    },
  ],
};
