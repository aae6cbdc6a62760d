import type { OutputOf } from "@keelson/runtime";
import { holdLines, QUESTIONS } from "../guard/hold-lines.js";
import type { Method, Session } from "../operations/presentation.js";
import { accountLines } from "../runs/account-lines.js";
import { ask, hasTerminal } from "../terminal/ask.js";
import { warn } from "../terminal/report.js";

type Account = OutputOf<"workflowRun">;

/** A run that waits has not failed, though its work is not done. As `EX_TEMPFAIL` does, this says to try again. */
const WAITING = 75;

export const exitCodeOf = ({ status }: Account) =>
  status === "completed" || status === "predicted"
    ? 0
    : ["waiting", "paused"].includes(status)
      ? WAITING
      : 1;

/** For a command that drives a run. Its questions are put one at a time, once the run has nothing else to do. */
export const ATTENDED = {
  fixed: { attached: true },
  needs: () => ({ approve: undefined }),
  lines: accountLines,
  exitCode: exitCodeOf,
};

/** At a terminal, asks what a run waits for, and goes on with it. */
export async function seeThrough(
  { invoke, signal, options }: Pick<Session<Method>, "invoke" | "signal" | "options">,
  first: Account,
): Promise<Account> {
  if (options.policy && exitCodeOf(first) === WAITING)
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
          ? "[y]es, [a]lways, [n]o"
          : "[y]es, [n]o";
    const question = `${QUESTIONS[held.kind]} ${choices}, or Enter for later`;
    const valid = held.kind === "call" ? /^(y|yes|n|no|a|always)$/i : /^(y|yes|n|no)$/i;
    let typed = await ask(`${holdLines(held).join("\n")}\n${question}`, signal);
    while (typed && !valid.test(typed)) typed = await ask(question, signal);
    const answer = typed?.[0]?.toLowerCase();
    if (!answer) return account;
    if (held.kind === "outcome")
      await invoke("settle", { id, outcome: answer === "y" ? "done" : "not-done" });
    else
      await (answer === "n"
        ? invoke("decline", { id })
        : invoke("approve", { id, always: answer === "a" }));
  }
}
