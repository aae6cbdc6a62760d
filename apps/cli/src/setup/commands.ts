import { existsSync } from "node:fs";
import { coreFault } from "@keelson/core-contracts";
import { openHome, readExclusions, setExcluded } from "@keelson/runtime";
import { Argument, type Command, Option } from "commander";
import { CLIENT_NAMES, type ClientName } from "../clients/clients.js";
import { startHook } from "../hooks/start-hook.js";
import { GROUPS } from "../operations/presentation.js";
import { formatTable } from "../terminal/layout.js";
import { printResult } from "../terminal/print.js";

const createClientArgument = () => new Argument("<client>", "the agent").choices(CLIENT_NAMES);

export function addSetUp(program: Command, signal: AbortSignal): void {
  const command = (name: string, group: string, summary: string) =>
    program.command(name).helpGroup(group).description(summary);

  command(
    "init",
    GROUPS.start,
    "Make the home folder and the store, and say what to do next.",
  ).action(async () => {
    const { initHome, formatInit } = await import("./init.js");
    const made = await initHome();
    printResult(program, made, formatInit(made));
  });

  const SUMMARIES = {
    install: `Give an agent memory and the checkpoint: ${CLIENT_NAMES.join(", ")}.`,
    uninstall: "Take Keelson out of an agent's settings. What is stored stays.",
  };
  for (const direction of ["install", "uninstall"] as const) {
    const changing = command(
      direction,
      direction === "install" ? GROUPS.start : GROUPS.connect,
      SUMMARIES[direction],
    )
      .addArgument(createClientArgument())
      .option("--dry-run", "Show the change, and do not make it.")
      .option("--yes", "Do not ask first.")
      .action(async (name: ClientName, _, own: Command) => {
        const { changeInstallation } = await import("../clients/install.js");
        await changeInstallation(direction, name, own.optsWithGlobals(), signal);
      });
    if (direction === "uninstall") continue;
    changing
      .addOption(
        new Option("--guard", "Check its tool calls. This is the default at first.").conflicts([
          "observe",
          "memoryOnly",
        ]),
      )
      .addOption(
        new Option("--observe", "Record verdicts on them, and stop nothing.").conflicts(
          "memoryOnly",
        ),
      )
      .addOption(new Option("--memory-only", "Leave its tool calls alone.").conflicts("proxy"))
      .option("--proxy", "Move its MCP servers behind Keelson's, until uninstall.")
      .option("--import", "Import its past sessions, without asking.")
      .option("--no-import", "Do not offer to import them.");
  }

  command("login", GROUPS.connect, "Sign in to an MCP server that uses OAuth.")
    .argument("<server>", "its name, in config.yaml or in the client that it was adopted from")
    .action(async (server: string) => {
      const signedIn = await (await import("./login.js")).login(server, signal);
      printResult(
        program,
        { server, signedIn },
        signedIn ? `Signed in to ${server}.` : `${server} asks for no sign-in.`,
      );
    });

  command(
    "doctor",
    GROUPS.start,
    "Check the store and the settings, and say what is protected in each agent.",
  ).action(async () => {
    const found = await (await import("./doctor.js")).runDoctor();
    const { formatProtection } = await import("./protection.js");
    if (!found.ok) process.exitCode = 1;
    printResult(program, found, [
      formatTable(found.checks.map(({ name, state, detail }) => [name, state, detail])),
      found.protection.map(formatProtection),
    ]);
  });

  command(
    "embeddings",
    GROUPS.store,
    "Have recall go by meaning too, with a local model or a provider.",
  )
    .argument("<choice>", "on, off, or a provider in config.yaml")
    .action(async (choice: string) => {
      const { formatEmbeddings, switchEmbeddings } = await import("./embeddings.js");
      const done = await switchEmbeddings(choice, signal);
      printResult(program, done, formatEmbeddings(done));
    });

  command("exclude", GROUPS.connect, "Store nothing from a repository or a folder, from now on.")
    .argument("[folder]", "by default, the repository that you are in")
    .option("--remove", "Store from it again. What has been said there until now stays out.")
    .option("--list", "Only show what is excluded.")
    .action(async (folder: string | undefined, { remove, list }) => {
      const home = await openHome(process.env);
      if (folder !== undefined && !remove && !existsSync(folder)) {
        throw coreFault("file_not_found", `${folder} does not exist. Check the path.`);
      }
      if (!list) await setExcluded(home, folder, !remove);
      const excluded = readExclusions(home).flatMap(({ folder, until }) => (until ? [] : folder));
      const lines = [
        "Nothing is stored from:",
        ...excluded.map((one) => `  ${one}`),
        "What was stored before stays, until you redact it.",
      ];
      printResult(program, { excluded }, excluded.length > 0 ? lines : "No folder is excluded.");
    });

  command(
    "hook",
    GROUPS.connect,
    "Answer one of an agent's hooks, given on stdin. install sets this up.",
  )
    .addArgument(createClientArgument())
    .option("--observe", "Record verdicts, and stop nothing.")
    .option("--memory-only", "Leave tool calls alone.")
    .option("--guard-only", "Leave memory alone.")
    .action(async (_, __, own: Command) => {
      await startHook(
        import.meta.filename,
        process.argv.slice(process.argv.indexOf(own.name()) + 1),
      );
    });
}
