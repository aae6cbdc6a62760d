import { coreFault } from "@keelson/core-contracts";
import { type Command, Help } from "commander";
import { GROUPS } from "./operations/presentation.js";
import { formatTable } from "./terminal/layout.js";
import { printResult } from "./terminal/print.js";

const WIDTH = 80;

/** `keelson --help` names the commands on one screen, and `keelson help --all` says what each does. */
export function addHelp(program: Command): void {
  program.helpInformation = () => `${formatOverview(program).join("\n")}\n`;
  program
    .command("help", { hidden: true })
    .description("Explain a command.")
    .argument("[command...]")
    .option("--all", "List every command, with what it does.")
    .action((words: string[], { all }) => {
      const named = words.reduce(getSubcommand, program);
      if (all || program.opts().json)
        printResult(
          program,
          { commands: describeCommands(program, named) },
          formatAllCommands(program),
        );
      else named.outputHelp();
    });
}

function getSubcommand(parent: Command, name: string): Command {
  const found = parent.commands.find((command) => command.name() === name);
  if (found) return found;
  throw coreFault("invalid_input", `There is no command ${name}. See: keelson help --all`);
}

const groupCommands = (program: Command) =>
  Object.values(GROUPS).map((group) => ({
    group,
    commands: program.commands.filter((command) => command.helpGroup() === group),
  }));

const listLeaves = (command: Command) =>
  command.commands.length > 0 ? command.commands : [command];

const getFullName = (command: Command): string =>
  command.parent?.parent ? `${getFullName(command.parent)} ${command.name()}` : command.name();

/** Describes each command under `top`, for `help --json`. */
const describeCommands = (program: Command, top: Command) =>
  groupCommands(program).flatMap(({ group, commands }) =>
    commands
      .flatMap(listLeaves)
      .filter((one) => [program, one.parent, one].includes(top))
      .map((one) => ({
        name: getFullName(one),
        group,
        operands: formatOperands(one),
        description: one.description(),
        flags: one.options
          .filter(({ hidden }) => !hidden)
          .map(({ flags, description, defaultValue, argChoices }) => ({
            flags,
            description,
            default: defaultValue,
            choices: argChoices,
          })),
      })),
  );

export const formatOperands = (command: Command) =>
  command.registeredArguments.map((argument) => {
    const name = argument.name() + (argument.variadic ? "..." : "");
    return argument.required ? `<${name}>` : `[${name}]`;
  });

function formatOverview(program: Command): string[] {
  const margin = Math.max(...Object.values(GROUPS).map(({ length }) => length)) + 2;
  const rows = groupCommands(program).flatMap(({ group, commands }) =>
    new Help()
      .boxWrap(commands.map((command) => command.name()).join(", "), WIDTH - margin)
      .split("\n")
      .map((line, at) => [at === 0 ? group : "", line]),
  );
  return [
    program.description(),
    "Usage: keelson COMMAND [--json]",
    "",
    ...formatTable(rows),
    "",
    "More: keelson COMMAND --help, keelson help --all, keelson --version",
  ];
}

function formatAllCommands(program: Command): string[] {
  const help = program.createHelp();
  help.prepareContext({ helpWidth: process.stdout.columns });
  const width = Math.max(
    ...program.commands.flatMap(listLeaves).map((one) => getFullName(one).length),
  );
  return groupCommands(program)
    .flatMap(({ group, commands }) => [
      "",
      group,
      ...commands
        .flatMap(listLeaves)
        .map((one) => help.formatItem(getFullName(one), width, one.description(), help)),
    ])
    .slice(1);
}
