import { coreFault, type Operation, OWNER } from "@keelson/core-contracts";
import { type Approve, catalogue } from "@keelson/runtime";
import type { Command, OptionValues } from "commander";
import { confirm, hasTerminal } from "../terminal/ask.js";
import { print, printJson } from "../terminal/print.js";
import { policyOption, warnOfUnusableTools, withKeelson } from "../with-keelson.js";
import { fieldsOf, flagFor, inTermsOfFlags } from "./flags.js";
import { FAMILIES, PRESENTATIONS, type Presentation } from "./presentations.js";

/** Projects each operation to a command: `key_create` is `keelson key create`. */
export function addOperations(program: Command, signal: AbortSignal): void {
  for (const method of Object.keys(catalogue) as (keyof typeof catalogue)[]) {
    const operation: Operation = catalogue[method];
    const presentation: Presentation<never> = PRESENTATIONS[method];
    const [first = "", second] = operation.name.split("_");
    const command = second
      ? familyOf(program, first, presentation).command(second)
      : program.command(first);
    if (!second) command.helpGroup(presentation.group);
    define(command, operation, presentation, signal);
  }
}

function familyOf(program: Command, name: string, { group }: Presentation<never>): Command {
  const existing = program.commands.find((command) => command.name() === name);
  return (
    existing ??
    program
      .command(name)
      .description(FAMILIES[name] ?? "")
      .helpGroup(group)
      .helpCommand(false)
  );
}

function define(
  command: Command,
  operation: Operation,
  presentation: Presentation<never>,
  signal: AbortSignal,
) {
  const { operand } = presentation;
  const flags = new Map(
    fieldsOf(operation).flatMap(([name, field]) => {
      if (name !== operand) return [[name, flagFor(name, field)] as const];
      command.argument(`<${name}>`, field.description);
      return [];
    }),
  );
  for (const flag of flags.values()) command.addOption(flag);
  if (operation.usesTools) command.addOption(policyOption());
  if (operation.effect === "destructive") command.option("--yes", "Do not ask first.");

  command.description(operation.summary).action(async () => {
    const options = command.optsWithGlobals();
    const input = Object.fromEntries([
      ...[...flags].map(([name, flag]) => [name, options[flag.attributeName()]]),
      ...(operand ? [[operand, command.args[0]]] : []),
    ]);
    if (operation.effect === "destructive" && !options.yes) await requireConsent(command, signal);

    const output = await perform(operation, input, options, signal).catch((error) => {
      throw inTermsOfFlags(error, flags);
    });
    present(presentation, output as never, options.json === true);
  });
}

function present<Output>(presentation: Presentation<Output>, output: Output, asJson: boolean) {
  if (presentation.failed?.(output)) process.exitCode = 1;
  if (asJson) return printJson(output);
  print(presentation.lines(output));
  if (presentation.aside) process.stderr.write(`${presentation.aside(output)}\n`);
}

function perform(operation: Operation, input: object, options: OptionValues, signal: AbortSignal) {
  const needs = {
    withTools: operation.usesTools === true,
    policyFile: options.policy,
    background: false,
    approve: hasTerminal() ? approveAtTerminal : undefined,
  };
  return withKeelson(needs, async (keelson) => {
    if (operation.usesTools && operation.effect !== "read") await warnOfUnusableTools(keelson);
    return keelson.invoke(OWNER, operation.name, input, { signal });
  });
}

const approveAtTerminal: Approve = ({ tool, arguments: args, signal }) =>
  confirm(
    `The model wants to call ${tool} with ${JSON.stringify(args, null, 2)}\nAllow it?`,
    signal,
  );

async function requireConsent(command: Command, signal: AbortSignal): Promise<void> {
  const what = [command.name(), ...command.args].join(" ");
  if (hasTerminal() && (await confirm(`This cannot be undone: ${what}. Go on?`, signal))) return;
  throw coreFault(
    "invalid_input",
    `Nothing was changed. ${what} cannot be undone: add --yes to go on.`,
  );
}
