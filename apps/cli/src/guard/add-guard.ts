import { buildPolicyJsonSchema, PRESET_NAMES, PRESETS } from "@keelson/safety";
import { Argument, type Command, Option } from "commander";
import { CLIENT_NAMES, getClient } from "../clients/clients.js";
import { ensureFamily } from "../operations/add-operations.js";
import { GROUPS } from "../operations/presentation.js";
import { printJson, printResult } from "../terminal/print.js";
import { createPolicyOption } from "../with-keelson.js";
import { setPaused } from "./pause.js";
import { printReplay } from "./replay.js";

/** The checkpoint's commands that need no store. */
export function addGuard(program: Command, signal: AbortSignal): void {
  const family = (name: string) => ensureFamily(program, name, GROUPS.checkpoint);

  family("policy")
    .command("schema")
    .description("Print the policy file's JSON Schema, for your editor.")
    .action(() => printJson(buildPolicyJsonSchema()));

  family("policy")
    .command("preset")
    .description("Print the rules that a policy gets by extending a preset.")
    .addArgument(new Argument("<name>", "the preset").choices(PRESET_NAMES))
    .action((name: keyof typeof PRESETS) =>
      printResult(program, { text: PRESETS[name] }, PRESETS[name].trimEnd()),
    );

  family("guard")
    .command("replay")
    .description("Try a policy on recorded runs. Nothing is executed or stored.")
    .argument("<runs>", "a file with one run a line")
    .addOption(createPolicyOption())
    .option("--end-user <id>", "the customer whom the runs were for")
    .option("--project <name>", "the project whose own rules apply too")
    .action((path: string, options) =>
      printReplay(path, { ...options, ...program.opts() }, signal),
    );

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
        printResult(program, { paused: name === "pause" }, said);
      });
  }

  program
    .command("manage")
    .description("Run one agent under the hooks and the policy: keelson manage -- claude")
    .helpGroup(GROUPS.checkpoint)
    .argument("<command...>", "the agent and its arguments, after --")
    .addOption(createPolicyOption())
    .addOption(
      new Option("--client <name>", "which agent it is, if its name does not tell").choices(
        CLIENT_NAMES.filter((name) => getClient(name).hooks?.gate?.program),
      ),
    )
    .option("--observe", "Record verdicts, and stop nothing.")
    .action(async (command: string[], _, own: Command) => {
      process.exitCode = await (await import("./manage.js")).manageAgent(
        command,
        own.optsWithGlobals(),
      );
    });
}
