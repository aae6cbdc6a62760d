import {
  type Caller,
  getErrorMessage,
  isRejection,
  type Operation,
  OWNER,
  resolveDefaultProject,
} from "@keelson/core-contracts";
import type { Approve } from "@keelson/runtime";
import { applyEndUser, catalogue, takesEndUser } from "@keelson/runtime";
import { listObjections } from "@keelson/safety";
import { type Command, Option } from "commander";
import {
  formatHeldCall,
  formatObjection,
  formatOffers,
  listChoices,
} from "../guard/format-hold.js";
import { readEnvKey } from "../read-env-key.js";
import { ask, hasTerminal } from "../terminal/ask.js";
import { formatNumber } from "../terminal/layout.js";
import { print, printJson } from "../terminal/print.js";
import { withProgress } from "../terminal/progress.js";
import { warn } from "../terminal/report.js";
import { createPolicyOption, warnAboutUnusableTools, withKeelson } from "../with-keelson.js";
import { COMMANDS, FAMILIES } from "./commands.js";
import { addFields, rewordForFlags } from "./flags.js";
import type { CommandContext, Method, Presentation } from "./presentation.js";
import { readDashInput } from "./read-dash-input.js";

/** Projects each operation to its commands: `key_create` is `keelson key create`. */
export function addOperations(program: Command, signal: AbortSignal): void {
  const definitions: { first: string; define(): void }[] = [];
  for (const [method, presentations] of Object.entries(COMMANDS) as [
    Method,
    Presentation<Method>[],
  ][]) {
    for (const presentation of presentations) {
      const [first = "", second] = (presentation.name ?? catalogue[method].name).split("_");
      const command = second
        ? ensureFamily(program, first, presentation.group).command(second)
        : program.command(first).helpGroup(presentation.group);
      definitions.push({
        first,
        define: () => defineCommand(command, method, presentation, signal),
      });
    }
  }
  // Deriving every command's flags would take longer than most commands do, and only `help` needs them all.
  program.hook("preSubcommand", (_, chosen) => {
    for (const { first, define } of definitions)
      if ([first, "help"].includes(chosen.name())) define();
  });
}

export function ensureFamily(program: Command, name: string, group: string): Command {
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

function defineCommand(
  command: Command,
  method: Method,
  presentation: Presentation<Method>,
  signal: AbortSignal,
) {
  const operation: Operation = catalogue[method];
  const { summary = operation.summary, operands = [], fixed = {}, flags: own = {} } = presentation;
  const { flags, readInput } = addFields(command, operation, operands, fixed);
  const endUserFlag = new Option("--end-user <value>", "Act for this end user of your service.");
  if (takesEndUser(method)) command.addOption(endUserFlag);
  for (const [flag, help] of Object.entries(own)) command.option(flag, help);
  for (const [name, help] of Object.entries(presentation.ownOperands ?? {}))
    command.argument(`<${name}>`, help);
  if (operation.usesTools || operation.usesPolicy) command.addOption(createPolicyOption());

  command.description(summary).action(async () => {
    const options = command.optsWithGlobals();
    const input = await readDashInput(readInput());
    const needs = {
      withTools: operation.usesTools === true,
      needsPolicy: operation.usesTools ?? operation.usesPolicy,
      policyFile: options.policy,
      background: false,
      signal,
      approve: hasTerminal() ? approveAtTerminal : undefined,
      ...presentation.needs?.(input, options),
    };

    return withKeelson(needs, async (keelson) => {
      if (operation.usesTools && operation.effect !== "read") await warnAboutUnusableTools(keelson);
      const shell = { key: readEnvKey(), hasTerminal: hasTerminal(), folder: process.cwd() };
      const operator = await keelson.host.identifyOperator(shell, method);
      const endUser = takesEndUser(method) ? options.endUser : undefined;
      const caller = endUser === undefined ? operator : applyEndUser(operator, { endUser }).caller;
      const project = `${input.project ?? resolveDefaultProject(caller)}`;
      const invokeAs =
        (who: Caller): CommandContext<Method>["invoke"] =>
        (name, given) =>
          withProgress((onProgress) =>
            keelson.host.invoke(who, catalogue[name].name, given, { signal, onProgress }),
          ) as never;
      const { notice } = caller.workplace ?? {};
      const isAffected = "project" in operation.input.shape && !input.project && notice?.isWaiting;
      if (notice && !options.json && (isAffected || method === "projects")) warn(notice.text);
      const session: CommandContext<Method> = {
        input,
        options,
        signal,
        operands: command.args,
        showAs: (name, output) =>
          present(COMMANDS[name][0] as never, output, project, options.json === true),
        invoke: invokeAs(caller),
        show: (output) => present(presentation, output, project, options.json === true),
      };
      if (presentation.execute) await presentation.execute(session);
      else session.show(await session.invoke(method, input));
      if (operation.effect !== "read" && operation.permission?.startsWith("memory:"))
        await embedNewEntries(invokeAs(OWNER));
    }).catch((error) =>
      Promise.reject(rewordForFlags(error, new Map([["endUser", endUserFlag], ...flags]))),
    );
  });
}

function present(
  presentation: Presentation<Method>,
  output: Parameters<CommandContext<Method>["show"]>[0],
  project: string,
  asJson: boolean,
) {
  process.exitCode =
    presentation.exitCode?.(output) ??
    (isRejection(output) || presentation.failed?.(output) ? 1 : 0);
  if (asJson) return printJson(output);
  if (isRejection(output) && "note" in output)
    return void process.stderr.write(`keelson: ${output.note}\n`);
  print(presentation.lines(output, project));
  const hint = presentation.hint?.(output);
  if (hint) process.stderr.write(`${hint}\n`);
}

/**
 * A command runs no background jobs, so it embeds a few new entries before it exits. A larger
 * backlog is left to `reindex`, `mcp` or `serve`.
 */
async function embedNewEntries(invoke: CommandContext<Method>["invoke"]): Promise<void> {
  const leftOver = await invoke("embed", { atMost: 200 }).then(
    ({ waiting }) =>
      waiting > 0 &&
      `${formatNumber(waiting)} entries have no vectors yet. keelson reindex, mcp or serve makes them.`,
    (error) =>
      `No vectors were made, so what is new is found by its words. ${getErrorMessage(error)}`,
  );
  if (leftOver) warn(leftOver);
}

const approveAtTerminal: Approve = async ({ tool, arguments: args, verdict, offers, signal }) => {
  const shown = [
    formatHeldCall(tool, JSON.stringify(args)),
    ...listObjections(verdict).flatMap(formatObjection),
    ...formatOffers(offers),
  ];
  const answer = await ask(`${shown.join("\n")}\nAllow it? ${listChoices(offers)}, [N]o`, signal);
  if (offers.conversation && /^c(onversation)?$/i.test(answer ?? "")) return "conversation";
  return /^a(lways)?$/i.test(answer ?? "") ? "always" : /^y(es)?$/i.test(answer ?? "");
};
