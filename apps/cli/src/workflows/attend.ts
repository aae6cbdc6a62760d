import type { OutputOf } from "@keelson/runtime";
import { formatHold, formatOffers, listChoices, QUESTIONS } from "../guard/format-hold.js";
import type { CommandContext, Method } from "../operations/presentation.js";
import { formatRun } from "../runs/format-run.js";
import { ask, hasTerminal } from "../terminal/ask.js";
import { flattenLines } from "../terminal/layout.js";
import { warn } from "../terminal/report.js";

type RunReport = OutputOf<"workflowRun">;

/** The exit code for a run that waits or is paused. It is `EX_TEMPFAIL`, which means to try again later. */
const WAITING = 75;

export const toRunExitCode = ({ status }: RunReport) =>
  status === "completed" || status === "predicted"
    ? 0
    : ["waiting", "paused"].includes(status)
      ? WAITING
      : 1;

/**
 * Shared by the commands that drive a run. They ask the run's questions one at a time, once the run
 * has nothing else to do.
 */
export const ATTENDED = {
  fixed: { attached: true },
  needs: () => ({ approve: undefined }),
  lines: formatRun,
  exitCode: toRunExitCode,
};

/** At a terminal, asks about each hold that the run waits for, and resumes the run after each answer. */
export async function attendRun(
  { invoke, signal, options }: Pick<CommandContext<Method>, "invoke" | "signal" | "options">,
  first: RunReport,
): Promise<RunReport> {
  if (options.policy && toRunExitCode(first) === WAITING)
    warn(
      `Whoever goes on with this run judges by their own policy. Resume it with --policy ${options.policy}, while no serve or mcp is up.`,
    );
  for (
    let account = first;
    ;
    account = await invoke("workflowResume", { id: account.id, attached: true })
  ) {
    const id = account.workflow?.steps.find(({ hold }) => hold)?.hold;
    if (account.status !== "waiting" || !id || !hasTerminal()) return account;

    const held = await invoke("held", { id });
    const choices =
      held.kind === "outcome"
        ? "[y]es, [n]o, so make it again"
        : held.kind === "call"
          ? `${listChoices(held.offers)}, [n]o`
          : "[y]es, [n]o";
    const question = `${QUESTIONS[held.kind]} ${choices}, or Enter for later`;
    const valid =
      held.kind === "call" ? /^(y|yes|n|no|a|always|c|conversation)$/i : /^(y|yes|n|no)$/i;
    let typed = await ask(
      flattenLines([formatHold(held), formatOffers(held.offers), question]).join("\n"),
      signal,
    );
    while (typed && !valid.test(typed)) typed = await ask(question, signal);
    const answer = typed?.[0]?.toLowerCase();
    if (!answer) return account;
    if (held.kind === "outcome")
      await invoke("settle", { id, outcome: answer === "y" ? "done" : "not-done" });
    else
      await (answer === "n"
        ? invoke("decline", { id })
        : invoke("approve", { id, always: answer === "a", conversation: answer === "c" }));
  }
}

/** The `execute` of a command that invokes its operation, and then attends the run. */
export const invokeAndAttend =
  <Own extends "run" | "macroRun" | "workflowResume">(method: Own) =>
  async (session: CommandContext<Own>) =>
    session.showAs("run", await attendRun(session, await session.invoke(method, session.input)));
