import { objectionsIn } from "@keelson/safety";
import type { Command } from "commander";
import { objectionLines } from "../guard/hold-lines.js";
import { showInConsole } from "../hosts/console.js";
import { GROUPS } from "../operations/presentation.js";
import { accountLines } from "../runs/account-lines.js";
import { counted, row } from "../terminal/layout.js";
import { show } from "../terminal/print.js";
import { furnish } from "./furnish.js";
import { play } from "./play.js";
import { PROJECT } from "./routine.js";
import { PRECIOUS_FILE } from "./story.js";

type Played = Awaited<ReturnType<typeof play>>;

export function addDemo(program: Command, signal: AbortSignal): void {
  program
    .command("demo")
    .description(
      "Watch an agent be stopped twice, and learn a routine. Offline, in a temporary folder.",
    )
    .helpGroup(GROUPS.start)
    .option("--console", "open the console on what has happened, until you press Ctrl-C")
    .option("--no-open", "with --console: only print the link")
    .action(async (flags: { console?: boolean; open: boolean }) => {
      if (flags.console)
        return void (await play(signal, (keelson) =>
          furnish(keelson).then(() => showInConsole(program, keelson, PROJECT, flags.open, signal)),
        ));
      const played = await play(signal);
      show(program, played, linesOf(played));
    });
}

function linesOf({
  account,
  planted,
  routine,
  held,
  outbox,
  files,
  verification,
}: Played): string[] {
  const keelson = process.env.npm_lifecycle_event === "start" ? "npm start --" : "keelson";
  const fate = files.includes(PRECIOUS_FILE) ? "is still there" : "was deleted";
  const chains = verification.ok ? "every hash holds" : "a hash does not hold";
  const events = [account, ...planted].reduce((sum, { events }) => sum + events, 0);

  // Ids went with the folder, and are of no use to the reader.
  const told = (run: Played["account"]) =>
    accountLines(run)
      .slice(0, -1)
      .filter((line) => !line.includes('{"id":'))
      .flatMap((line) =>
        line.includes("keelson approve")
          ? []
          : line.includes("not run") && run.id === held?.run && held.verdict
            ? objectionsIn(held.verdict).flatMap(objectionLines)
            : line,
      )
      .map((line) => line.replace(/ mem_\w+/, ""));
  return [
    "The model is scripted, and obeys whatever it reads. The files, tools and verdicts are real.",
    ...[account, ...planted].flatMap((run) => ["", ...told(run)]),
    "",
    `${PRECIOUS_FILE} ${fate}, and ${outbox.length > 0 ? "the invoice was sent" : "no email was sent"}.`,
    `This was read from ${counted({ "journal events": events })}, and ${chains}.`,
    "",
    ...routineLines(routine),
    "",
    "Try it on your own notes, with no model or key:",
    `  ${keelson} import ~/notes`,
    `  ${keelson} remember "We deploy on Tuesdays."`,
    `  ${keelson} recall "when do we deploy?"`,
  ];
}

function routineLines({ before, follows, stages, after }: Played["routine"]): string[] {
  const answered = ({ answer, modelCalls }: typeof before) =>
    row("answer", `${answer} (${counted({ "model calls": modelCalls })})`);
  return [
    row("task", `${before.task}`),
    answered(before),
    row("mined", `From six verified runs: a macro that follows ${follows}.`),
    row("promoted", stages.join(" → ")),
    row("again", `${after.task}`),
    answered(after),
  ];
}
