import { surroundingsAt } from "@keelson/checkpoint";
import { coreFault, Name, OWNER, parse } from "@keelson/core-contracts";
import { readPolicy, replayRuns } from "@keelson/runtime";
import { homeOf, policyFileOf } from "@keelson/runtime/gate";
import { policyJsonSchema } from "@keelson/safety";
import { type Command, Option } from "commander";
import { CLIENT_NAMES, clientNamed } from "../clients/clients.js";
import { familyOf } from "../operations/add-operations.js";
import { GROUPS } from "../operations/presentation.js";
import { counted, excerpt, row } from "../terminal/layout.js";
import { print, printJson } from "../terminal/print.js";
import { policyOption } from "../with-keelson.js";
import { setPaused } from "./pause.js";

/** The checkpoint's commands that need no store. */
export function addGuard(program: Command, signal: AbortSignal): void {
  const family = (name: string) => familyOf(program, name, GROUPS.checkpoint);

  family("policy")
    .command("schema")
    .description("Print the policy file's JSON Schema, for your editor.")
    .action(() => printJson(policyJsonSchema()));

  family("guard")
    .command("replay")
    .description("Try a policy on recorded runs. Nothing is executed or stored.")
    .argument("<runs>", "a file with one run a line")
    .addOption(policyOption())
    .option("--end-user <id>", "the customer whom the runs were for")
    .action((path: string, options) => replay(path, { ...options, ...program.opts() }, signal));

  for (const [name, summary, said] of [
    [
      "pause",
      "Let every call through the hooks unchecked. It needs no database or policy.",
      "The hooks now check NO call. To turn them on again: keelson guard resume",
    ],
    ["resume", "Have the hooks check calls again.", "The hooks check calls again."],
  ] as const) {
    family("guard")
      .command(name)
      .description(summary)
      .action(async () => {
        await setPaused(name === "pause");
        if (program.opts().json) printJson({ paused: name === "pause" });
        else print([said]);
      });
  }

  program
    .command("manage")
    .description("Run one agent under the hooks and the policy: keelson manage -- claude")
    .helpGroup(GROUPS.checkpoint)
    .argument("<command...>", "the agent and its arguments, after --")
    .addOption(policyOption())
    .addOption(
      new Option("--client <name>", "which agent it is, if its name does not tell").choices(
        CLIENT_NAMES.filter((name) => clientNamed(name).hooks?.gate),
      ),
    )
    .option("--observe", "Record verdicts, and stop nothing.")
    .action(async (command: string[], _, own: Command) => {
      process.exitCode = await (await import("./manage.js")).manage(command, own.optsWithGlobals());
    });
}

async function replay(
  path: string,
  options: { policy?: string; endUser?: string; json?: boolean },
  signal: AbortSignal,
) {
  const file = policyFileOf(process.env, options.policy);
  const onBehalfOf =
    options.endUser === undefined
      ? undefined
      : { endUser: parse(Name, options.endUser, "--end-user") };
  const context = {
    ...surroundingsAt(".", { keelsonHome: homeOf(process.env), keelsonFiles: [file] }),
    caller: { ...OWNER, onBehalfOf },
    signal,
  };

  const totals = { runs: 0, calls: 0, held: 0, denied: 0, untouched: 0 };
  for await (const run of replayRuns(path, readPolicy(file), context)) {
    const stopped = run.verdicts.filter(({ verdict }) => verdict !== "allow");
    totals.runs += 1;
    totals.calls += run.verdicts.length;
    totals.untouched += Number(stopped.length === 0);
    for (const { verdict } of stopped) totals[verdict === "ask" ? "held" : "denied"] += 1;

    if (options.json) printJson(run);
    else if (stopped.length > 0) {
      print([
        row("run", run.id),
        ...stopped.map(({ verdict, tool, explanation }) =>
          row(verdict === "ask" ? "held" : "denied", excerpt(`${tool}: ${explanation}`, 300)),
        ),
        "",
      ]);
    }
  }
  const { runs, calls, held, denied, untouched } = totals;
  if (runs === 0) throw coreFault("file_unusable", `${path} has no runs. Put one on each line.`);
  if (!options.json)
    print([
      `${counted({ runs, calls })}: ${held} held, ${denied} denied. In ${counted({ runs: untouched })}, every call is allowed.`,
    ]);
}
