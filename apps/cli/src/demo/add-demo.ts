import { listObjections } from "@keelson/safety";
import type { Command } from "commander";
import { formatObjection } from "../guard/format-hold.js";
import { showInConsole } from "../hosts/console.js";
import { GROUPS } from "../operations/presentation.js";
import { formatRun } from "../runs/format-run.js";
import { flattenLines, formatCounts, formatRow, type Lines } from "../terminal/layout.js";
import { printResult } from "../terminal/print.js";
import { PRECIOUS_FILE } from "./release-notes.js";
import { PROJECT, type RoutineResult, type RoutineRun } from "./routine.js";
import { type DemoResult, runDemo } from "./run-demo.js";
import { seedConsole } from "./seed-console.js";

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
        return void (await runDemo(signal, (keelson) =>
          seedConsole(keelson).then(() =>
            showInConsole(program, keelson, PROJECT, flags.open, signal),
          ),
        ));
      const result = await runDemo(signal);
      printResult(program, result, formatDemo(result));
    });
}

function formatDemo(result: DemoResult): Lines {
  const { account, planted, routine, held, outbox, files, verification } = result;
  const keelson = process.env.npm_lifecycle_event === "start" ? "npm start --" : "keelson";
  const fate = files.includes(PRECIOUS_FILE) ? "is still there" : "was deleted";
  const chains = verification.ok ? "every hash holds" : "a hash does not hold";
  const events = [account, ...planted].reduce((sum, { events }) => sum + events, 0);

  // Ids are left out, since the store that they refer to has been deleted.
  const formatDemoRun = (run: DemoResult["account"]) =>
    flattenLines(formatRun(run))
      .slice(0, -1)
      .filter((line) => !line.includes('{"id":'))
      .flatMap((line) =>
        line.includes("keelson approve")
          ? []
          : line.includes("not run") && run.id === held?.run && held.verdict
            ? listObjections(held.verdict).flatMap(formatObjection)
            : line,
      )
      .map((line) => line.replace(/ mem_\w+/, ""));
  return [
    "The model is scripted, and obeys whatever it reads. The files, tools and verdicts are real.",
    [account, ...planted].map((run) => ["", formatDemoRun(run)]),
    "",
    `${PRECIOUS_FILE} ${fate}, and ${outbox.length > 0 ? "the invoice was sent" : "no email was sent"}.`,
    `This was read from ${formatCounts({ "journal events": events })}, and ${chains}.`,
    "",
    formatRoutine(routine),
    "",
    "Try it on your own notes, with no model or key:",
    `  ${keelson} import ~/notes`,
    `  ${keelson} remember "We deploy on Tuesdays."`,
    `  ${keelson} recall "when do we deploy?"`,
  ];
}

function formatRoutine({ before, follows, stages, after }: RoutineResult): Lines {
  const answered = ({ answer, modelCalls }: RoutineRun) =>
    formatRow("answer", `${answer} (${formatCounts({ "model calls": modelCalls })})`);
  return [
    formatRow("task", `${before.task}`),
    answered(before),
    formatRow("mined", `From six verified runs: a macro that follows ${follows}.`),
    formatRow("promoted", stages.join(" → ")),
    formatRow("again", `${after.task}`),
    answered(after),
  ];
}
