import { coreFault } from "@keelson/core-contracts";
import { type Command, Help } from "commander";
import { GROUPS } from "./operations/presentation.js";
import { table } from "./terminal/layout.js";
import { show } from "./terminal/print.js";

const WIDTH = 80;

/** `keelson --help` names the commands on one screen, and `keelson help --all` says what each does. */
export function addHelp(program: Command): void {
  program.helpInformation = () => `${overview(program).join("\n")}\n`;
  program
    .command("help", { hidden: true })
    .description("Explain a command.")
    .argument("[command...]")
    .option("--all", "List every command, with what it does.")
    .action((words: string[], { all }) => {
      const named = words.reduce(subcommand, program);
      if (all || program.opts().json)
        show(program, { commands: described(program, named) }, everyCommand(program));
      else named.outputHelp();
    });
}

function subcommand(parent: Command, name: string): Command {
  const found = parent.commands.find((command) => command.name() === name);
  if (found) return found;
  throw coreFault("invalid_input", `There is no command ${name}. See: keelson help --all`);
}

const byGroup = (program: Command) =>
  Object.values(GROUPS).map((group) => ({
    group,
    commands: program.commands.filter((command) => command.helpGroup() === group),
  }));

const leaves = (command: Command) => (command.commands.length > 0 ? command.commands : [command]);

const nameOf = (command: Command): string =>
  command.parent?.parent ? `${nameOf(command.parent)} ${command.name()}` : command.name();

/** Each command under `top`, as data. */
const described = (program: Command, top: Command) =>
  byGroup(program).flatMap(({ group, commands }) =>
    commands
      .flatMap(leaves)
      .filter((one) => [program, one.parent, one].includes(top))
      .map((one) => ({
        name: nameOf(one),
        group,
        operands: operandsOf(one),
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

export const operandsOf = (command: Command) =>
  command.registeredArguments.map((argument) => {
    const name = argument.name() + (argument.variadic ? "..." : "");
    return argument.required ? `<${name}>` : `[${name}]`;
  });

function overview(program: Command): string[] {
  const margin = Math.max(...Object.values(GROUPS).map(({ length }) => length)) + 2;
  const rows = byGroup(program).flatMap(({ group, commands }) =>
    new Help()
      .boxWrap(commands.map((command) => command.name()).join(", "), WIDTH - margin)
      .split("\n")
      .map((line, at) => [at === 0 ? group : "", line]),
  );
  return [
    program.description(),
    "Usage: keelson COMMAND [--json]",
    "",
    ...table(rows),
    "",
    "More: keelson COMMAND --help, keelson help --all, keelson --version",
  ];
}

function everyCommand(program: Command): string[] {
  const help = program.createHelp();
  help.prepareContext({ helpWidth: process.stdout.columns });
  const width = Math.max(...program.commands.flatMap(leaves).map((one) => nameOf(one).length));
  return byGroup(program)
    .flatMap(({ group, commands }) => [
      "",
      group,
      ...commands
        .flatMap(leaves)
        .map((one) => help.formatItem(nameOf(one), width, one.description(), help)),
    ])
    .slice(1);
}
