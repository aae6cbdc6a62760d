import { Command } from "commander";
import manifest from "../package.json" with { type: "json" };
import { addDemo } from "./demo/add-demo.js";
import { addGuard } from "./guard/add-guard.js";
import { addHelp, formatOperands } from "./help.js";
import { addEdge } from "./history/add-edge.js";
import { addConsole } from "./hosts/console.js";
import { addMcp } from "./hosts/mcp.js";
import { addServe } from "./hosts/serve.js";
import { addOperations } from "./operations/add-operations.js";
import { addDiscord } from "./people/add-discord.js";
import { addSetUp } from "./setup/commands.js";

export function createProgram(signal: AbortSignal): Command {
  const program = new Command("keelson")
    .description("Memory with provenance, a checkpoint on tool calls and a journal, for AI agents.")
    .version(manifest.version)
    .option("--json", "print one JSON value, and nothing else")
    .helpCommand(false)
    .configureHelp({
      showGlobalOptions: true,
      subcommandTerm: (command) => [command.name(), ...formatOperands(command)].join(" "),
    })
    // Usage errors are thrown, so that they are reported like every other.
    .exitOverride()
    .configureOutput({ outputError: () => {} });

  addDemo(program, signal);
  addSetUp(program, signal);
  addConsole(program, signal);
  addOperations(program, signal);
  addGuard(program, signal);
  addEdge(program, signal);
  addDiscord(program);
  addMcp(program, signal);
  addServe(program, signal);
  addHelp(program);
  return program;
}
