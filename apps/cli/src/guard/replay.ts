import { existsSync } from "node:fs";
import { createSurroundings } from "@keelson/checkpoint";
import { coreFault, Name, OWNER, ProjectName, parse } from "@keelson/core-contracts";
import { readPolicy, replayRuns } from "@keelson/runtime";
import { resolveHome, resolvePolicyFile } from "@keelson/runtime/gate";
import { defineInferredPolicy } from "@keelson/safety";
import { formatCounts, formatRow, truncate } from "../terminal/layout.js";
import { print, printJson } from "../terminal/print.js";
import { warn } from "../terminal/report.js";

export async function printReplay(
  path: string,
  options: { policy?: string; endUser?: string; project?: string; json?: boolean },
  signal: AbortSignal,
) {
  const file = resolvePolicyFile(process.env, options.policy);
  const onBehalfOf =
    options.endUser === undefined
      ? undefined
      : { endUser: parse(Name, options.endUser, "--end-user") };
  const context = {
    ...createSurroundings(".", { keelsonHome: resolveHome(process.env), keelsonFiles: [file] }),
    caller: { ...OWNER, onBehalfOf },
    ...(options.project && { project: parse(ProjectName, options.project, "--project") }),
    signal,
  };

  // A file that was named and is missing is a mistake.
  const isWritten = options.policy || process.env.KEELSON_POLICY || existsSync(file);
  if (!isWritten) warn("There is no policy, so each tool's rule is inferred.");
  const policy = isWritten ? readPolicy(file) : defineInferredPolicy();

  const totals = { runs: 0, calls: 0, held: 0, denied: 0, untouched: 0 };
  for await (const run of replayRuns(path, policy, context)) {
    const stopped = run.verdicts.filter(({ verdict }) => verdict !== "allow");
    totals.runs += 1;
    totals.calls += run.verdicts.length;
    totals.untouched += Number(stopped.length === 0);
    for (const { verdict } of stopped) totals[verdict === "ask" ? "held" : "denied"] += 1;

    if (options.json) printJson(run);
    else if (stopped.length > 0) {
      print([
        formatRow("run", run.id),
        ...stopped.map(({ verdict, tool, explanation }) =>
          formatRow(
            verdict === "ask" ? "held" : "denied",
            truncate(`${tool}: ${explanation}`, 300),
          ),
        ),
        "",
      ]);
    }
  }
  const { runs, calls, held, denied, untouched } = totals;
  if (runs === 0) throw coreFault("file_unusable", `${path} has no runs. Put one on each line.`);
  if (!options.json)
    print([
      `${formatCounts({ runs, calls })}: ${held} held, ${denied} denied. In ${formatCounts({ runs: untouched })}, every call is allowed.`,
    ]);
}
